package dev.dialtap.internal.pipeline;

import static dev.dialtap.internal.pipeline.TestRecords.ANCESTRY;
import static dev.dialtap.internal.pipeline.TestRecords.application;
import static dev.dialtap.internal.pipeline.TestRecords.fetch;
import static dev.dialtap.internal.pipeline.TestRecords.finished;
import static dev.dialtap.internal.pipeline.TestRecords.model;
import static dev.dialtap.internal.pipeline.TestRecords.queued;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.Charges;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.api.Usage;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
    void downFromTheStartEveryEntryIsWrittenAndKeysAreRefusedUntilItHeals() throws IOException {
        redis.close();
        TestServers.Server server = site.starting(redis.uri(), false);

        assertThat(site.entryOf(server.call(model(3))).charges().price()).hasToString("0.3");
        Ledger.Account ended = server.open();
        String deadKey = ended.issueKey(ANCESTRY);
        assertThatThrownBy(() -> server.open().join(deadKey)).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> server.accounting.job(ID)).isInstanceOf(StoreUnavailableException.class);
        assertThat(site.entryOf(server.settle(ended, model(1))).charges())
                .isEqualTo(new Charges(
                        Usage.of(1, 0), new BigDecimal("0.1"), new BigDecimal("0.1"), List.of(), true, Set.of()));
        assertThat(site.entryOf(server.call(queued(ID))).charges().partial()).isTrue();
        assertThat(server.stores.state()).isEqualTo("down");
        assertThat(server.count(MetricId.STORE_FAILURES)).isGreaterThanOrEqualTo(4);
        assertThat(messages.all()).singleElement().asString().contains("cannot use its usage store");

        String liveKey = server.open().issueKey(ANCESTRY);
        redis.restart();
        server.connected();
        Eventually.until(() -> server.open().join(liveKey).isPresent());
        assertThat(server.open().join(deadKey)).isEmpty();
    }

    @Test
    void silentFromTheStartNoModelCallWaits() throws IOException {
        relay.loseRequests();
        TestServers.Server server = site.starting(relay.uri(), false);

        server.call(model(3));
        server.call(fetch(finished(ID)));

        assertThat(site.entries()).hasSize(2);
        assertThat(server.count(MetricId.STORE_FAILURES)).as("waits that ran out").isZero();
        relay.mend();
    }

    @Test
    void aSilentRedisTimesOutOnceAndIsThenNotWaitedFor() throws IOException {
        TestServers.Server server = impatient();
        String key = site.timingOutAfter(Duration.ofSeconds(20))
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

        relay.mend();
        assertThat(server.connected().open().join(key)).contains(ANCESTRY);
    }

    @Test
    void aReportWhoseReplyWasLostIsSentAgainAndCountsOnce() throws IOException {
        TestServers.Server healthy = site.server(redis.uri());
        TestServers.Server server = site.server(relay.uri());
        Ledger.Account parent = healthy.open();
        Ledger.Account child = server.child(parent.issueKey(ANCESTRY));

        relay.loseReplies();
        server.settle(child, model(7));
        Eventually.until(() -> redis.contents().contains("=ended"));
        long scripts = redis.scriptsRun();
        relay.mend();
        Eventually.until(() -> redis.scriptsRun() > scripts);

        Charges charges =
                site.entryOf(healthy.settle(parent, application("app"))).charges();
        assertThat(charges.price()).hasToString("0.7");
        assertThat(charges.descendants()).hasSize(1);
        assertThat(charges.partial()).isFalse();
    }

    @Test
    void aChildsEntryDoesNotWaitForItsReportWhichArrivesAfterTheOutage() throws IOException {
        TestServers.Server server = site.server(relay.uri());
        Ledger.Account parent = server.open();
        Ledger.Account child = server.child(parent.issueKey(ANCESTRY));
        relay.loseRequests();

        server.settle(child, model(7));
        CallResult call = server.settle(parent, application("app"));
        assertThat(site.entries()).hasSize(1);
        relay.mend();

        assertThat(site.entryOf(call).charges().price()).hasToString("0.7");
        assertThat(site.entryOf(call).charges().partial()).isFalse();
    }

    @Test
    void aParentWhoseRecordRedisLostSaysThatItsSumMayBeShort() {
        TestServers.Server server = site.server(redis.uri());
        Ledger.Account parent = server.open();
        server.settle(server.child(parent.issueKey(ANCESTRY)), model(7));
        Eventually.until(() -> redis.contents().contains("=ended"));

        redis.commands().flushall();
        server.settle(server.child(parent.issueKey(ANCESTRY)), model(1));

        assertThat(site.entryOf(server.settle(parent, application("app")))
                        .charges()
                        .partial())
                .isTrue();
    }

    @Test
    void aJobWhoseStoreTimedOutButSucceededIsBilledOnce() throws IOException {
        TestServers.Server server = impatient();
        relay.loseReplies();

        CallResult created = server.call(
                TestRecords.creating(TestRecords.entry("model", Usage.of(30, 0)), "alice", TestRecords.stored(ID, "in_progress")));
        assertThat(site.entryOf(created).charges()).isEqualTo(new Charges(null, null, null, List.of(), true, Set.of()));
        relay.mend();
        server.connected().call(fetch(finished(ID)));

        Eventually.until(() -> site.entriesOf(created).size() == 2);
        assertThat(site.entries().stream()
                        .map(CallRecord::charges)
                        .map(Charges::price)
                        .filter(Objects::nonNull))
                .containsExactly(new BigDecimal("5"));
    }

    @Test
    void aClaimWhoseReplyWasLostIsRepeatedByItsHolderAlone() throws IOException {
        TestServers.Server server = site.server(relay.uri());
        CallResult created = server.startJob(queued(ID));

        relay.loseRepliesFrom("claim");
        server.call(fetch(finished(ID)));
        Eventually.until(() -> redis.contents().contains("holder:"));
        TestServers.Server other = site.server(redis.uri());
        other.call(fetch(finished(ID)));
        other.stop();
        assertThat(site.entriesOf(created)).isEmpty();
        relay.mend();

        assertThat(site.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aRedisOutOfMemoryIsCountedAndNamed() {
        TestServers.Server server = site.server(redis.uri());
        redis.commands().configSet("maxmemory", "1");

        assertThat(site.entryOf(server.call(queued(ID))).charges().partial()).isTrue();

        assertThat(messages.all()).singleElement().asString().contains("Redis answered OOM");
        assertThat(redis.commands().dbsize()).isZero();
    }

    private TestServers.Server impatient() {
        return site.timingOutAfter(Duration.ofSeconds(1)).server(relay.uri());
    }
}
