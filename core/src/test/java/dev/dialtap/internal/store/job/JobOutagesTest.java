package dev.dialtap.internal.store.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.runtime.KillableServers;
import dev.dialtap.internal.runtime.KillableServers.Server;
import dev.dialtap.internal.store.redis.Redis;
import dev.dialtap.internal.store.redis.TcpRelay;
import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that meet a store which is down, fails over or ends. No server has a job source, so only fetches bill. */
class JobOutagesTest {
    @RegisterExtension
    final LoggedMessages logged = new LoggedMessages();

    @RegisterExtension
    final KillableServers servers = new KillableServers();

    @TempDir
    Path root;

    private Redis redis;
    private TcpRelay relay;

    @BeforeEach
    void startRedis() throws IOException {
        redis = Redis.start(root, "repl-diskless-sync-delay 0");
        relay = new TcpRelay(redis);
    }

    @AfterEach
    void stopRedis() throws IOException {
        servers.stop();
        relay.close();
        redis.close();
    }

    @Test
    void jobsCreatedWhileRedisIsDownAreBilledOnceWhereverTheyAreFetched() throws IOException {
        Server creator = on(redis.uri(), "a");
        Server other = on(redis.uri(), "b");
        redis.close();
        List<String> jobs = jobs("job", 20);
        jobs.forEach(creator::startJob);
        assertThat(creator.entries()).isEmpty();

        redis.restart();
        jobs.subList(0, 15).forEach(other::fetchJob);
        jobs.subList(5, 20).forEach(creator::fetchJob);

        assertBilledOnce(jobs, creator, other);
    }

    @Test
    void aFetchThatReachesRedisBeforeItsJobStillBillsIt() throws IOException {
        Server creator = servers.held(root.resolve("a"), uri(redis.uri()));
        redis.close();
        creator.startJob("job");
        redis.restart();
        Server other = on(redis.uri(), "b");
        long scripts = redis.scriptsRun();
        other.fetchJob("job");
        Eventually.until(() -> redis.scriptsRun() > scripts && !other.hasJournaledCalls());

        creator.release();

        assertBilledOnce(List.of("job"), creator, other);
    }

    @Test
    void aJobThatIsCreatedAndFetchedInOneOutageIsBilledWithoutRedis() throws IOException {
        Server server = on(redis.uri(), "a");
        redis.close();
        Eventually.until(() -> server.count(MetricId.STORE_FAILURES) > 1);

        server.startJob("job");
        server.fetchJob("job");
        Eventually.until(() -> !server.gists().isEmpty());
        assertThat(server.gists()).containsExactly("job completed 5");

        server.fetchJob("job");
        redis.restart();
        assertBilledOnce(List.of("job"), server);
    }

    @Test
    void aJobWhoseAnswerWasLostHasOneLine() throws IOException {
        Server creator = on(relay.uri(), "a", "deploymentStats.timeoutMs=1000");
        relay.loseReplies();
        creator.startJob("job");
        Server other = on(redis.uri(), "b");
        other.fetchJob("job");
        Eventually.until(() -> other.gists().size() == 1);

        relay.heal();
        creator.fetchJob("job");

        assertBilledOnce(List.of("job"), creator, other);
    }

    @Test
    void aJobAndAFetchThatWaitForRedisOutliveTheirServers() throws IOException {
        Server creator = on(redis.uri(), "a");
        Server fetcher = on(redis.uri(), "b");
        redis.close();
        creator.startJob("job");
        fetcher.fetchJob("job");
        fetcher.entries();
        Path killed = fetcher.kill();
        fetcher.stop();
        creator.stop();
        redis.restart();

        assertBilledOnce(List.of("job"), on(redis.uri(), "a"), servers.running(killed, uri(redis.uri())));
    }

    /** The replica is cut off first, so it has neither the bills of the old jobs nor anything of the new ones. */
    @Test
    void aFailoverThatLosesTheLastWritesBillsEachJobOnce() throws IOException {
        try (Redis replica = Redis.start(root, "replicaof 127.0.0.1 " + redis.port())) {
            Server creator = on(relay.uri(), "a");
            Server other = on(relay.uri(), "b");
            List<String> jobs = new ArrayList<>(jobs("old", 10));
            jobs.forEach(creator::startJob);
            Eventually.until(() -> replica.contents().contains("old-9"));
            replica.commands().replicaofNoOne();
            jobs("new", 10).forEach(creator::startJob);
            jobs("old", 5).forEach(other::fetchJob);
            jobs("new", 5).forEach(other::fetchJob);
            Eventually.until(() -> other.gists().size() == 10);

            relay.switchTo(replica);
            jobs.addAll(jobs("new", 10));
            jobs.forEach(other::fetchJob);

            Eventually.until(() -> replica.commands().keys("*pending").isEmpty());
            assertBilledOnce(jobs, creator, other);
        }
    }

    @Test
    void aPromotedReplicaIsToldOfABillThatItMissed() throws IOException {
        try (Redis replica = Redis.start(root, "replicaof 127.0.0.1 " + redis.port())) {
            Server biller = on(relay.uri(), "a");
            biller.startJob("job");
            Eventually.until(() -> replica.contents().contains("entry:"));
            replica.commands().replicaofNoOne();
            biller.fetchJob("job");
            Eventually.until(() -> biller.gists().size() == 1 && !biller.hasJournaledCalls());

            relay.switchTo(replica);
            Eventually.until(() -> !replica.contents().contains("entry:"));
            Server other = on(replica.uri(), "b");
            other.fetchJob("job");

            assertBilledOnce(List.of("job"), biller, other);
        }
    }

    @Test
    void aJobBilledAgainBeforeThePromotedReplicaIsToldHasTheSameIdsInBothLogs() throws IOException {
        try (Redis replica = Redis.start(root, "replicaof 127.0.0.1 " + redis.port())) {
            Server biller = on(redis.uri(), "a");
            biller.startJob("job");
            Eventually.until(() -> replica.contents().contains("entry:"));
            replica.commands().replicaofNoOne();
            biller.fetchJob("job");
            Server other = on(replica.uri(), "b");

            other.fetchJob("job");

            Eventually.holds(
                    () -> assertThat(gists(biller, other)).containsExactly("job completed 5", "job completed 5"));
            for (String id : List.of("/trace/trace_id", "/trace/core_span_id")) {
                assertThat(other.entries().get(0).at(id))
                        .isNotEmpty()
                        .isEqualTo(biller.entries().get(0).at(id));
            }
        }
    }

    @Test
    void aJobInMemoryOutlivesCleanStopsAndEvenItsFeeIsBilledOnce() throws IOException {
        String fee = "pricing.model.request=100";
        Server first = servers.running(root.resolve("a"), fee);
        first.startJob("job");
        first.stop();
        assertThat(first.gists()).containsExactly("job aborted application_stopped no_usage");
        servers.running(root.resolve("a"), fee).stop();

        Server last = servers.running(root.resolve("a"), fee);
        last.fetchJob("job");
        last.stop();

        assertThat(last.gists()).containsExactly("job aborted application_stopped no_usage", "job completed 105");
        assertThat(last.entries())
                .map(entry -> entry.at("/trace/core_span_id"))
                .containsOnly(first.entries().get(0).at("/trace/core_span_id"));
        assertThat(last.journals()).isEmpty();
    }

    @Test
    void aJobThatTheStoreHasNoRoomForIsBilledFromTheJournal() throws IOException {
        Server server = on(redis.uri(), "a");
        redis.commands().configSet("maxmemory", "1");
        server.startJob("job");
        server.fetchJob("job");

        redis.commands().configSet("maxmemory", "0");

        assertBilledOnce(List.of("job"), server);
    }

    @Test
    void aBackgroundInteractionOfGeminiIsBilledByThePollThatSeesItEnd() throws IOException {
        Server creator = on(redis.uri(), "a");
        Server poller = on(redis.uri(), "b");
        String state = "{\"id\":\"v1_a\",\"object\":\"interaction\",\"model\":\"model-001\",\"status\":%s}";
        String running = state.formatted("\"in_progress\"");
        String ended =
                state.formatted("\"completed\",\"usage\":{\"total_input_tokens\":30,\"total_output_tokens\":10}");

        creator.finish(
                creator.open("POST", "/v1beta/interactions", "job", "{\"model\":\"model\",\"background\":true}"),
                running);
        for (String answer : List.of(running, ended, ended)) {
            poller.finish(poller.open("GET", "/v1beta/interactions/v1_a", "fetch", ""), answer);
        }

        assertBilledOnce(List.of("job"), creator, poller);
    }

    private Server on(String uri, String folder, String... more) {
        List<String> settings = new ArrayList<>(List.of(more));
        settings.add(uri(uri));
        return servers.running(root.resolve(folder), settings.toArray(String[]::new));
    }

    private static String uri(String uri) {
        return "deploymentStats.redisUri=" + uri;
    }

    private static List<String> jobs(String name, int count) {
        return IntStream.range(0, count).mapToObj(index -> name + "-" + index).toList();
    }

    /** An empty journal shows that no job and no fetch is still on its way. */
    private static void assertBilledOnce(List<String> jobs, Server... all) throws IOException {
        Eventually.until(() -> gists(all).size() >= jobs.size());
        for (Server server : all) {
            Eventually.until(() -> !server.hasJournaledCalls());
            server.stop();
        }
        assertThat(gists(all))
                .containsExactlyInAnyOrderElementsOf(
                        jobs.stream().map(job -> job + " completed 5").toList());
    }

    private static List<String> gists(Server... all) throws IOException {
        List<String> gists = new ArrayList<>();
        for (Server server : all) {
            gists.addAll(server.gists());
        }
        return gists;
    }
}
