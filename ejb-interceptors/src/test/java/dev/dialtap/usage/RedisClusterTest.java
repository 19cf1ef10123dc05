package dev.dialtap.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KillArgs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisClusterTest extends StoreContract {
    private static final int NODES = 3;
    private static final int SLOTS = 16_384;

    private final List<Redis> nodes = new ArrayList<>();

    @BeforeAll
    void openStore(@TempDir Path folder) throws IOException {
        for (int index = 0; index < NODES; index++) {
            Redis node =
                    Redis.start(folder, "cluster-enabled yes", "user tap on >secret ~dialtap:* " + Redis.LEAST_RIGHTS);
            nodes.add(node);
            node.commands()
                    .clusterAddSlots(IntStream.range(index * SLOTS / NODES, (index + 1) * SLOTS / NODES)
                            .toArray());
            node.commands().clusterSetConfigEpoch(index + 1);
            for (Redis known : nodes.subList(0, index)) {
                node.commands().clusterMeet("127.0.0.1", known.port());
            }
        }
        Soon.until(() ->
                nodes.stream().allMatch(node -> node.commands().clusterInfo().contains("cluster_state:ok")));
        open(
                "redis://tap:secret@127.0.0.1:%d,127.0.0.1:%d"
                        .formatted(nodes.get(0).port(), nodes.get(1).port()),
                true,
                InstantSource.system());
    }

    @AfterAll
    void stopRedis() {
        nodes.forEach(Redis::close);
    }

    @Test
    void healsAfterOneNodeDroppedItsConnections() {
        nodes.get(2).commands().clientKill(KillArgs.Builder.user("tap"));

        Soon.until(() -> IntStream.range(0, 50)
                .allMatch(attempt -> jobs.find(Tokens.random(32))
                        .handle((found, failure) -> failure == null)
                        .join()));
        assertThat(store.isUp()).isTrue();
    }

    @Test
    void spreadsTreesAndJobsOverAllNodes() {
        for (int index = 0; index < 100; index++) {
            root();
            job();
        }

        assertThat(nodes).allSatisfy(node -> {
            assertThat(node.commands().keys("dialtap:tree:*")).isNotEmpty();
            assertThat(node.commands().keys("dialtap:{jobs-*")).isNotEmpty();
        });
    }
}
