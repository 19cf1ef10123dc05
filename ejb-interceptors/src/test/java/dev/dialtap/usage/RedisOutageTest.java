package dev.dialtap.usage;

import static dev.dialtap.usage.Results.ANCESTRY;
import static dev.dialtap.usage.Results.application;
import static dev.dialtap.usage.Results.fetch;
import static dev.dialtap.usage.Results.finished;
import static dev.dialtap.usage.Results.model;
import static dev.dialtap.usage.Results.queued;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.api.Usage;
import dev.dialtap.call.CallResult;
import dev.dialtap.call.Charges;
import dev.dialtap.call.Entry;
import dev.dialtap.call.Ledger;
import dev.dialtap.status.Meter;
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

    private Relay relay;

    @BeforeEach
    void startRelay() throws IOException {
        relay = new Relay(redis);
    }

    @AfterEach
    void stopRelay() throws IOException {
        relay.close();
    }

    @Test
    void downFromTheStartEveryEntryIsWrittenAndKeysAreRefusedUntilItHeals() throws IOException {
        redis.close();
        Site.Server server = site.starting(redis.uri(), false);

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
        assertThat(server.count(Meter.STORE_FAILURES)).isGreaterThanOrEqualTo(4);
        assertThat(messages.all()).singleElement().asString().contains("cannot use its usage store");

        String liveKey = server.open().issueKey(ANCESTRY);
        redis.restart();
        server.connected();
        Soon.until(() -> server.open().join(liveKey).isPresent());
        assertThat(server.open().join(deadKey)).isEmpty();
    }

    @Test
    void silentFromTheStartNoModelCallWaits() throws IOException {
        relay.loseRequests();
        Site.Server server = site.starting(relay.uri(), false);

        server.call(model(3));
        server.call(fetch(finished(ID)));

        assertThat(site.entries()).hasSize(2);
        assertThat(server.count(Meter.STORE_FAILURES)).as("waits that ran out").isZero();
        relay.mend();
    }

    @Test
    void aSilentRedisTimesOutOnceAndIsThenNotWaitedFor() throws IOException {
        Site.Server server = impatient();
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
        Site.Server healthy = site.server(redis.uri());
        Site.Server server = site.server(relay.uri());
        Ledger.Account parent = healthy.open();
        Ledger.Account child = server.child(parent.issueKey(ANCESTRY));

        relay.loseReplies();
        server.settle(child, model(7));
        Soon.until(() -> redis.contents().contains("=ended"));
        long scripts = redis.scriptsRun();
        relay.mend();
        Soon.until(() -> redis.scriptsRun() > scripts);

        Charges charges =
                site.entryOf(healthy.settle(parent, application("app"))).charges();
        assertThat(charges.price()).hasToString("0.7");
        assertThat(charges.descendants()).hasSize(1);
        assertThat(charges.partial()).isFalse();
    }

    @Test
    void aChildsEntryDoesNotWaitForItsReportWhichArrivesAfterTheOutage() throws IOException {
        Site.Server server = site.server(relay.uri());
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
        Site.Server server = site.server(redis.uri());
        Ledger.Account parent = server.open();
        server.settle(server.child(parent.issueKey(ANCESTRY)), model(7));
        Soon.until(() -> redis.contents().contains("=ended"));

        redis.commands().flushall();
        server.settle(server.child(parent.issueKey(ANCESTRY)), model(1));

        assertThat(site.entryOf(server.settle(parent, application("app")))
                        .charges()
                        .partial())
                .isTrue();
    }

    @Test
    void aJobWhoseStoreTimedOutButSucceededIsBilledOnce() throws IOException {
        Site.Server server = impatient();
        relay.loseReplies();

        CallResult created = server.call(
                Results.creating(Results.entry("model", Usage.of(30, 0)), "alice", Results.stored(ID, "in_progress")));
        assertThat(site.entryOf(created).charges()).isEqualTo(new Charges(null, null, null, List.of(), true, Set.of()));
        relay.mend();
        server.connected().call(fetch(finished(ID)));

        Soon.until(() -> site.entriesOf(created).size() == 2);
        assertThat(site.entries().stream()
                        .map(Entry::charges)
                        .map(Charges::price)
                        .filter(Objects::nonNull))
                .containsExactly(new BigDecimal("5"));
    }

    @Test
    void aClaimWhoseReplyWasLostIsRepeatedByItsHolderAlone() throws IOException {
        Site.Server server = site.server(relay.uri());
        CallResult created = server.startJob(queued(ID));

        relay.loseRepliesFrom("claim");
        server.call(fetch(finished(ID)));
        Soon.until(() -> redis.contents().contains("holder:"));
        Site.Server other = site.server(redis.uri());
        other.call(fetch(finished(ID)));
        other.stop();
        assertThat(site.entriesOf(created)).isEmpty();
        relay.mend();

        assertThat(site.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aRedisOutOfMemoryIsCountedAndNamed() {
        Site.Server server = site.server(redis.uri());
        redis.commands().configSet("maxmemory", "1");

        assertThat(site.entryOf(server.call(queued(ID))).charges().partial()).isTrue();

        assertThat(messages.all()).singleElement().asString().contains("Redis answered OOM");
        assertThat(redis.commands().dbsize()).isZero();
    }

    private Site.Server impatient() {
        return site.timingOutAfter(Duration.ofSeconds(1)).server(relay.uri());
    }
}
