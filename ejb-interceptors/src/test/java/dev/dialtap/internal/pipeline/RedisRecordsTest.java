package dev.dialtap.internal.pipeline;

import static dev.dialtap.internal.pipeline.TestRecords.ANCESTRY;
import static dev.dialtap.internal.pipeline.TestRecords.application;
import static dev.dialtap.internal.pipeline.TestRecords.fetch;
import static dev.dialtap.internal.pipeline.TestRecords.finished;
import static dev.dialtap.internal.pipeline.TestRecords.model;
import static dev.dialtap.internal.pipeline.TestRecords.queued;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.store.CallKey;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What an operator sees in Redis. */
class RedisRecordsTest extends OnRedis {
    private static final String ID = "resp_{1} *\r\n";

    @Test
    void callsOutsideATreeOrNestedInTheProcessMakeNoRoundTrip() {
        TestServers.Server server = site.server(redis.uri());
        Ledger.Account parent = server.open();

        server.call(model(1));
        server.settle(parent.openChild(), model(2));
        server.settle(parent, application("app"));
        assertThat(server.open().join("an-api-key")).isEmpty();
        site.stop();

        assertThat(redis.scriptsRun()).isZero();
    }

    @Test
    void aTreesRecordHoldsNoKeyExpiresAndGoesWithItsRoot() {
        TestServers.Server server = site.server(redis.uri());
        Ledger.Account root = server.open();
        CallKey key = CallKey.parse(root.issueKey(ANCESTRY)).orElseThrow();

        assertThat(redis.contents()).contains("format=1", key.hash()).doesNotContain(key.secret());
        assertThat(ttls())
                .singleElement()
                .satisfies(ttl -> assertThat(ttl).isBetween(TestServers.RECORD_TTL.minusMinutes(1), TestServers.RECORD_TTL));

        server.settle(root, application("app"));
        Eventually.until(() -> redis.commands().dbsize() == 0);
    }

    @Test
    void aJobAndItsTreeOutliveTheScanAfterItsDeadline() {
        TestServers.Server server = site.server(redis.uri());
        Ledger.Account root = server.open();
        root.issueKey(ANCESTRY);

        server.settle(root, queued(ID.replace("\r\n", "\\r\\n")));

        assertThat(server.accounting.job(ID)).isPresent();
        assertThat(redis.commands().keys("*"))
                .allMatch(key ->
                        key.matches("dialtap:(tree:[0-9a-f]{32}|shop:\\{jobs-[0-9a-f]}:(pending|[0-9a-f]{64}))"));
        assertThat(ttls())
                .hasSize(3)
                .allSatisfy(ttl ->
                        assertThat(ttl).isBetween(TestServers.JOB_TTL.plus(TestServers.SCAN_INTERVAL), TestServers.JOB_TTL.plusHours(2)));
    }

    @Test
    void aJobSurvivesARestartAndItsBodiesLeaveRedisOnceWritten() {
        TestServers.Server before = site.server(redis.uri());
        CallResult created = before.call(queued("resp_1"));
        before.stop();
        assertThat(site.entries()).isEmpty();
        assertThat(redis.contents()).contains("\"input\"");

        site.server(redis.uri()).call(fetch(finished("resp_1")));

        assertThat(site.entryOf(created).charges().price()).hasToString("5");
        site.stop();
        assertThat(redis.contents()).doesNotContain("\"input\"", "pending");
    }

    @Test
    void stoppingEndsEveryThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Supplier<List<String>> started = () -> Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .toList();
        site.server(redis.uri()).open().issueKey(ANCESTRY);
        assertThat(started.get()).anyMatch(name -> name.startsWith("dialtap-lettuce"));

        site.stop();

        Eventually.holds(() -> assertThat(started.get()).isEmpty());
    }

    private List<Duration> ttls() {
        return redis.commands().keys("*").stream()
                .map(key -> Duration.ofMillis(redis.commands().pttl(key)))
                .toList();
    }
}
