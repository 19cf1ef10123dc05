package dev.dialtap.internal.store.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoreContract;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.module.StoreRegistry;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.util.Ids;
import io.lettuce.core.KillArgs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisClusterTest extends StoreContract {
    private Cluster cluster;

    @BeforeAll
    void openStore(@TempDir Path folder) throws IOException {
        cluster = new Cluster(folder).ready();
        open(cluster.uri(), true, InstantSource.system());
    }

    @AfterAll
    void stopRedis() {
        cluster.close();
    }

    @Test
    void healsAfterOneNodeDroppedItsConnections() {
        cluster.nodes.get(2).commands().clientKill(KillArgs.Builder.user("tap"));

        Eventually.until(() -> IntStream.range(0, 50)
                .allMatch(attempt -> jobs.find(Ids.random(32))
                        .handle((found, failure) -> failure == null)
                        .join()));
        // The state is polled, so it follows a moment after the connection.
        Eventually.until(store::isUp);
    }

    @Test
    void keepsNoConnectionToASeedThatTheClusterKnowsByAnotherName() {
        Redis seed = cluster.nodes.get(0);
        Metrics metrics = new Metrics();
        try (StoreRegistry other =
                new StoreRegistry(metrics, new FaultReporter(metrics, InstantSource.system()), StoreLimits.STANDARD)) {
            String uri = "redis://tap:secret@localhost:" + seed.port();
            Store named = other.open(
                    new UsageSettings(
                            new UsageSettings.Store(uri, true, TTL), TTL, TTL, new UsageSettings.Jobs(TTL, TTL, null)),
                    InstantSource.system());

            assertThat(named.jobs("shop").find(Ids.random(32))).succeedsWithin(Duration.ofMinutes(1));
            Eventually.until(named::isUp);
            Eventually.holds(() -> assertThat(cluster.nodes.stream()
                            .flatMap(node -> node.commands().clientList().lines()))
                    .as("for each of two stores, one to each primary and Lettuce's default connection")
                    .filteredOn(client -> client.contains("user=tap"))
                    .hasSize(2 * (3 + 1)));
        }
    }

    @Test
    void spreadsTreesAndJobsOverAllNodes() {
        for (int index = 0; index < 100; index++) {
            root();
            job();
        }

        assertThat(cluster.nodes).allSatisfy(node -> {
            assertThat(node.commands().keys("dialtap:tree:*")).isNotEmpty();
            assertThat(node.commands().keys("dialtap:shop:{jobs-*")).isNotEmpty();
        });
    }
}
