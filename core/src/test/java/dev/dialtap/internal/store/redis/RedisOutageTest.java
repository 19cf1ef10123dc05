package dev.dialtap.internal.store.redis;

import static dev.dialtap.internal.store.TestRecords.ANCESTRY;
import static dev.dialtap.internal.store.TestRecords.application;
import static dev.dialtap.internal.store.TestRecords.fetch;
import static dev.dialtap.internal.store.TestRecords.finished;
import static dev.dialtap.internal.store.TestRecords.model;
import static dev.dialtap.internal.store.TestRecords.queued;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.store.CallKey;
import dev.dialtap.internal.store.OnRedis;
import dev.dialtap.internal.store.TestRecords;
import dev.dialtap.internal.store.TestServers;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisOutageTest extends OnRedis {
    private static final String ID = "resp_1";

    private TcpRelay relay;

    @BeforeEach
    void startRelay() throws IOException {
        relay = new TcpRelay(redis);
    }

    @AfterEach
    void stopRelay() throws IOException {
        relay.close();
    }

    @Test
    void writesEveryEntryAndRejectsKeysWhileRedisIsDownFromTheStart() throws IOException {
        redis.close();
        TestServers.Server server = servers.starting(redis.uri(), false);

        assertThat(servers.entryOf(server.call(model(3))).charges().price()).hasToString("0.3");
        CallNode ended = server.open();
        String deadKey = ended.issueKey(ANCESTRY);
        assertThatThrownBy(() -> server.open().join(deadKey)).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> server.moduleStore.jobs().find(ID)).isInstanceOf(StoreUnavailableException.class);
        assertThat(servers.entryOf(server.finish(ended, model(1))).charges())
                .isEqualTo(new Charges(
                                Counts.of(1, 0),
                                Set.of(),
                                null,
                                new BigDecimal("0.1"),
                                TestRecords.billing(1, 0),
                                new Charges.Total(new BigDecimal("0.1"), List.of(), true, 0))
                        .with(new Relayed(Relayed.Kind.MAYBE_CHILDREN)));
        assertThat(servers.entryOf(server.call(queued(ID))).charges().partial()).isTrue();
        assertThat(server.application.storeState()).isEqualTo("down");
        assertThat(server.count(MetricId.STORE_FAILURES)).isGreaterThanOrEqualTo(4);
        assertThat(messages.all()).singleElement().asString().contains("cannot use its usage store");

        String liveKey = server.open().issueKey(ANCESTRY);
        redis.restart();
        server.connected();
        Eventually.until(() -> server.open().join(liveKey).isPresent());
        assertThat(server.open().join(deadKey)).isEmpty();
    }

    @Test
    void noModelCallWaitsForARedisThatIsSilentFromTheStart() throws IOException {
        relay.loseRequests();
        TestServers.Server server = servers.starting(relay.uri(), false);

        server.call(model(3));
        server.call(fetch(finished(ID)));

        assertThat(servers.entries()).hasSize(2);
        assertThat(server.count(MetricId.STORE_FAILURES))
                .as("waits that ran out")
                .isZero();
        relay.heal();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callsThatComeBeforeASlowFirstConnectionKeepTheirTreeAndTheirJob(boolean cluster) throws IOException {
        try (Redis node = cluster ? Redis.start(folder, "cluster-enabled yes") : Redis.start(folder);
                TcpRelay slow = new TcpRelay(node)) {
            if (cluster) {
                node.commands().clusterAddSlots(IntStream.range(0, 16_384).toArray());
                Eventually.until(() -> node.commands().clusterInfo().contains("cluster_state:ok"));
            }
            TestServers.Server timer = impatient();
            CompletableFuture<Boolean> stall = slow.stall();
            TestServers.Server server = servers.starting(slow.uri(), cluster);
            CallRecord job = server.call(queued(ID));
            CallNode parent = server.open();
            CompletableFuture<CallNode> child =
                    CompletableFuture.supplyAsync(() -> server.child(parent.issueKey(ANCESTRY)));

            // Another server's operation shows that the time limit has passed.
            relay.loseRequests();
            assertThatThrownBy(() -> timer.moduleStore.jobs().find(ID)).hasRootCauseInstanceOf(TimeoutException.class);
            relay.heal();
            stall.complete(true);
            server.finish(child.join(), model(7));
            server.call(fetch(finished(ID)));

            Charges tree =
                    servers.entryOf(server.finish(parent, application("app"))).charges();
            assertThat(tree.price()).hasToString("0.7");
            assertThat(tree.partial()).isFalse();
            assertThat(servers.entryOf(job).charges().price()).hasToString("5");
            assertThat(server.count(MetricId.STORE_FAILURES)).isZero();
            server.stop();
        }
    }

    @Test
    void aSilentRedisTimesOutOnceAndIsThenNotWaitedFor() throws IOException {
        TestServers.Server server = impatient();
        String key = servers.timingOutAfter(Duration.ofSeconds(20))
                .server(redis.uri())
                .open()
                .issueKey(ANCESTRY);
        relay.loseRequests();

        assertThatThrownBy(() -> server.open().join(key))
                .isInstanceOf(StoreUnavailableException.class)
                .hasRootCauseInstanceOf(TimeoutException.class);
        assertThatThrownBy(() -> server.open().join(key))
                .rootCause()
                .as("refused without being sent")
                .isInstanceOf(StoreUnavailableException.class);
        assertThat(messages.all()).singleElement().asString().contains("did not answer within 1000 ms");

        relay.heal();
        assertThat(server.connected().open().join(key)).contains(ANCESTRY);
    }

    @Test
    void aReportWhoseReplyWasLostIsSentAgainAndCountsOnce() throws IOException {
        TestServers.Server healthy = servers.server(redis.uri());
        TestServers.Server server = servers.server(relay.uri());
        CallNode parent = healthy.open();
        CallNode child = server.child(parent.issueKey(ANCESTRY));

        relay.loseReplies();
        server.finish(child, model(7));
        Eventually.until(() -> redis.contents().contains("=ended"));
        long scripts = redis.scriptsRun();
        relay.heal();
        Eventually.until(() -> redis.scriptsRun() > scripts);

        Charges charges =
                servers.entryOf(healthy.finish(parent, application("app"))).charges();
        assertThat(charges.price()).hasToString("0.7");
        assertThat(charges.descendants()).hasSize(1);
        assertThat(charges.partial()).isFalse();
    }

    @Test
    void aChildsEntryDoesNotWaitForItsReportWhichArrivesAfterTheOutage() throws IOException {
        TestServers.Server server = servers.server(relay.uri());
        CallNode parent = server.open();
        CallNode child = server.child(parent.issueKey(ANCESTRY));
        relay.loseRequests();

        server.finish(child, model(7));
        CallRecord call = server.finish(parent, application("app"));
        assertThat(servers.entries()).hasSize(1);
        relay.heal();

        assertThat(servers.entryOf(call).charges().price()).hasToString("0.7");
        assertThat(servers.entryOf(call).charges().partial()).isFalse();
    }

    @Test
    void marksAParentAsPartialWhenRedisLostItsTree() {
        TestServers.Server server = servers.server(redis.uri());
        CallNode parent = server.open();
        server.finish(server.child(parent.issueKey(ANCESTRY)), model(7));
        Eventually.until(() -> redis.contents().contains("=ended"));

        redis.commands().flushall();
        server.finish(server.child(parent.issueKey(ANCESTRY)), model(1));

        assertThat(servers.entryOf(server.finish(parent, application("app")))
                        .charges()
                        .partial())
                .isTrue();
    }

    @Test
    void aJobWhoseStoreTimedOutButSucceededIsBilledOnce() throws IOException {
        TestServers.Server server = impatient();
        relay.loseReplies();

        CallRecord created = server.call(TestRecords.creating(
                TestRecords.entry("model", Counts.of(30, 0)), "alice", TestRecords.stored(ID, "in_progress")));
        assertThat(servers.entryOf(created).charges())
                .isEqualTo(new Charges(
                        null, Set.of(), null, null, TestRecords.NO_USAGE, new Charges.Total(null, List.of(), true, 0)));
        relay.heal();
        server.connected().call(fetch(finished(ID)));

        Eventually.until(() -> servers.entriesOf(created).size() == 2);
        assertThat(servers.entries().stream()
                        .map(CallRecord::charges)
                        .map(Charges::price)
                        .filter(Objects::nonNull))
                .containsExactly(new BigDecimal("5"));
    }

    @Test
    void aClaimWhoseReplyWasLostIsRepeatedByItsHolderAlone() throws IOException {
        TestServers.Server server = servers.server(relay.uri());
        CallRecord created = server.startJob(queued(ID));

        relay.loseRepliesFrom("claim");
        server.call(fetch(finished(ID)));
        Eventually.until(() -> redis.contents().contains("holder:"));
        TestServers.Server other = servers.server(redis.uri());
        other.call(fetch(finished(ID)));
        other.stop();
        assertThat(servers.entriesOf(created)).isEmpty();
        relay.heal();

        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aRedisOutOfMemoryIsCountedAndNamed() {
        TestServers.Server server = servers.server(redis.uri());
        redis.commands().configSet("maxmemory", "1");

        assertThat(servers.entryOf(server.call(queued(ID))).charges().partial()).isTrue();

        assertThat(messages.all()).singleElement().asString().contains("Redis answered OOM");
        assertThat(redis.commands().dbsize()).isZero();
    }

    @Test
    void aScriptWhoseConnectionBreaksIsNotResentAfterTheReconnect() throws IOException {
        TestServers.Server server = servers.server(relay.uri());
        String key = server.open().issueKey(ANCESTRY);
        long before = redis.scriptsRun();

        relay.loseReplies();
        CompletableFuture<?> join =
                CompletableFuture.supplyAsync(() -> server.open().join(key));
        Eventually.until(() -> redis.scriptsRun() > before);
        relay.heal();

        assertThatThrownBy(join::join).hasCauseInstanceOf(StoreUnavailableException.class);
        server.connected().child(key);
        assertThat(redis.scriptsRun() - before)
                .as("the failed join and the next one")
                .isEqualTo(2);
    }

    @Test
    void reconnectsWhenThePrimaryHasBecomeAReplica() throws IOException {
        try (Redis successor = Redis.start(folder)) {
            TestServers.Server server = servers.server(relay.uri());
            relay.sendNewConnectionsTo(successor);
            redis.commands().replicaof("127.0.0.1", successor.port());

            CallKey key = CallKey.parse(server.open().issueKey(ANCESTRY)).orElseThrow();

            Eventually.until(() -> successor.contents().contains(key.hash()));
            assertThat(messages.all()).singleElement().asString().contains("Redis answered READONLY");
            servers.stop();
        }
    }

    private TestServers.Server impatient() {
        return servers.timingOutAfter(Duration.ofSeconds(1)).server(relay.uri());
    }
}
