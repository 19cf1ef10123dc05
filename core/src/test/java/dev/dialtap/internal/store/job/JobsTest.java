package dev.dialtap.internal.store.job;

import static dev.dialtap.internal.store.TestRecords.creating;
import static dev.dialtap.internal.store.TestRecords.fetch;
import static dev.dialtap.internal.store.TestRecords.finished;
import static dev.dialtap.internal.store.TestRecords.queued;
import static dev.dialtap.internal.store.TestRecords.stored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.Timing;
import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.store.OnEitherStore;
import dev.dialtap.internal.store.TestRecords;
import dev.dialtap.internal.store.TestServers;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobsTest extends OnEitherStore {
    private static final String ID = "resp_1";
    private static final BackgroundJob JOB = new BackgroundJob(ID, "model", "alice");

    @Test
    void threeFetchesOfAFinishedJobBillItOnce() {
        CallRecord created = first.startJob(queued(ID));
        second.call(fetch(stored(ID, "in_progress")));
        servers.letPass(Duration.ofSeconds(90));

        List<CallRecord> fetches = List.of(
                second.call(fetch(finished(ID))), first.call(fetch(finished(ID))), second.call(fetch(finished(ID))));
        servers.stop();

        CallRecord entry = servers.entryOf(created);
        assertThat(Stream.concat(first.endedJobs.stream(), second.endedJobs.stream()))
                .extracting(CallRecord::charges)
                .containsExactly(entry.charges());
        assertThat(entry.charges().usage()).isEqualTo(Counts.of(30, 10));
        assertThat(entry.charges().price()).hasToString("5");
        assertThat(entry.request()).isEqualTo(created.request());
        assertThat(entry.response())
                .isEqualTo(new CallRecord.Response(
                        200, Outcome.COMPLETED, new Timing(Duration.ofSeconds(90), null, null)));
        assertThat(kept(entry).request()).hasToString(TestRecords.QUESTION);
        assertThat(kept(entry).response()).hasToString(finished(ID));
        assertThat(fetches)
                .allSatisfy(
                        fetch -> assertThat(servers.entryOf(fetch).charges()).isEqualTo(Charges.unpriced(null)));
    }

    @Test
    void fetchesAndScansThatRaceWriteEachJobOnce() {
        List<CallRecord> jobs = IntStream.range(0, 40)
                .mapToObj(index -> first.startJob(queued("resp_" + index)))
                .toList();

        Stream.of(first, second).parallel().forEach(server -> {
            server.scan(job -> body(finished(job.responseId())));
            jobs.forEach(job -> server.call(fetch(finished(job.answer().id()))));
        });
        jobs.forEach(servers::entryOf);
        servers.stop();

        assertThat(jobs)
                .allSatisfy(job ->
                        assertThat(servers.entryOf(job).charges().price()).hasToString("5"));
    }

    @Test
    void anyServerKnowsAJobBeforeAndAfterItEnds() {
        CallRecord created = first.startJob(queued(ID));
        assertThat(second.moduleStore.jobs().find(ID)).contains(JOB);
        assertThat(second.moduleStore.jobs().find("resp_other")).isEmpty();

        second.call(fetch(finished(ID)));
        servers.entryOf(created);

        assertThat(second.moduleStore.jobs().find(ID)).contains(JOB);
    }

    @Test
    void theScanAsksEverySourceAndAsksAgainAfterAFailure() {
        CallRecord created = first.startJob(queued(ID));
        Queue<BackgroundJob> asked = new ConcurrentLinkedQueue<>();
        BackgroundJobSource upstream = job -> {
            asked.add(job);
            return switch (asked.size()) {
                case 1 -> throw new IOException("canary");
                case 2 -> body("{\"error\":{\"type\":\"rate_limit\"}}");
                case 3 -> body(stored(ID, "in_progress"));
                default -> body(finished(ID));
            };
        };

        first.scan(job -> Optional.empty(), upstream);

        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
        assertThat(asked).startsWith(JOB, JOB, JOB, JOB);
        assertThat(messages.all())
                .singleElement()
                .asString()
                .contains("IOException")
                .doesNotContain("canary");
    }

    @Test
    void theScanReadsUsagePastTheBodyCap() {
        CallRecord created = first.startJob(queued(ID));

        first.scan(job ->
                body(finished(ID).replace("\"usage\"", "\"output_text\":\"" + "x".repeat(20_000) + "\",\"usage\"")));

        CallRecord entry = servers.entryOf(created);
        assertThat(entry.charges().price()).hasToString("5");
        assertThat(kept(entry).response().toString())
                .hasSize(TestServers.MAX_BODY_BYTES + 2)
                .endsWith(">>");
    }

    @Test
    void aJobThatIsDeletedUnfetchedIsBilledWithoutWaitingForAScan() {
        CompletableFuture<Boolean> scanIsStuck = new CompletableFuture<>();
        CompletableFuture<Optional<InputStream>> slowAnswer = new CompletableFuture<>();
        first.startJob(queued("resp_slow"));
        first.scan(job -> {
            scanIsStuck.complete(true);
            return job.equals(JOB) ? body(finished(ID)) : slowAnswer.join();
        });
        scanIsStuck.join();
        CallRecord created = first.startJob(queued(ID));

        first.call(fetch("{\"id\":\"" + ID + "\",\"object\":\"response\",\"deleted\":true}").toBuilder()
                .request(new CallRecord.Request("HTTP/1.1", "DELETE", "/v1/responses/" + ID, TestRecords.ARRIVAL))
                .build());

        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
        slowAnswer.complete(Optional.empty());
    }

    @Test
    void anOverdueJobFailsUnlessItsSourceSaysThatItEnded() {
        CallRecord endless = first.startJob(queued(ID));
        CallRecord late = first.startJob(queued("resp_late"));
        servers.letPass(TestServers.JOB_TTL);

        first.scan(job -> body(job.equals(JOB) ? stored(ID, "in_progress") : finished("resp_late")));

        assertThat(servers.entryOf(endless).response())
                .isEqualTo(new CallRecord.Response(
                        500,
                        Outcome.failed("job_expired"),
                        new Timing(Duration.ofMillis(TestServers.JOB_TTL.toMillis()), null, null)));
        assertThat(servers.entryOf(endless).charges().price()).isNull();
        assertThat(servers.entryOf(endless).charges().billing().unpriced()).isEqualTo(Billing.Unpriced.NO_USAGE);
        assertThat(servers.entryOf(late).charges().price()).hasToString("5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wraps the interrupt", "throws its own exception", "gives no answer"})
    void anOverdueJobWhoseFetchIsInterruptedIsStillPriced(String reaction) {
        CallRecord late = first.startJob(queued(ID));
        servers.letPass(TestServers.JOB_TTL);
        AtomicInteger fetches = new AtomicInteger();

        first.scan(job -> {
            if (fetches.incrementAndGet() > 1) {
                return body(finished(ID));
            }
            return switch (reaction) {
                case "wraps the interrupt" -> throw new IOException(new InterruptedException());
                case "throws its own exception" -> throw new InterruptedIOException();
                default -> {
                    Thread.currentThread().interrupt();
                    yield Optional.empty();
                }
            };
        });

        assertThat(servers.entryOf(late).charges().price()).hasToString("5");
        assertThat(messages.all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"failed,FAILED", "cancelled,INCOMPLETE", "incomplete,INCOMPLETE"})
    void aJobThatEndsBadlyIsBilledForWhatItUsed(String status, Outcome.Status outcome) {
        CallRecord created = first.startJob(queued(ID));

        second.call(fetch(finished(ID).replace("completed", status)));

        assertThat(servers.entryOf(created).response().outcome().status()).isEqualTo(outcome);
        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aBackgroundStreamIsAJobOnlyIfItWasCut() {
        String start = "data: {\"type\":\"response.created\",\"response\":" + stored(ID, "queued") + "}\n\n";
        String end = "data: {\"type\":\"response.completed\",\"response\":" + finished(ID) + "}\n\n";

        servers.entryOf(first.call(creating(TestRecords.entry("model", null), "alice", start + end)));
        assertThat(first.moduleStore.jobs().find(ID)).isEmpty();

        CallRecord cut = first.startJob(creating(TestRecords.entry("model", null), "alice", start));
        second.call(fetch(finished(ID)));
        assertThat(servers.entryOf(cut).charges().price()).hasToString("5");
    }

    @Test
    void aSecuredJobGetsNoBodiesFromTheScan() {
        CallRecord created = first.startJob(creating(
                TestRecords.entry("model", null).withBodies(Bodies.Omitted.SECURED), "alice", stored(ID, "queued")));

        first.scan(job -> body(finished(ID)));

        assertThat(servers.entryOf(created).bodies()).isEqualTo(Bodies.Omitted.SECURED);
    }

    @Test
    void twoOwnersJobsWithOneIdStayApart() {
        CallRecord alices = first.startJob(queued(ID));
        CallRecord bobs = first.startJob(creating(TestRecords.entry("model", null), "bob", stored(ID, "queued")));

        second.call(fetch("bob", finished(ID)));
        assertThat(servers.entryOf(bobs).response().outcome()).isEqualTo(Outcome.COMPLETED);
        second.call(fetch("alice", stored(ID, "cancelled")));

        assertThat(servers.entryOf(alices).response().outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aSecondCallThatAnswersWithAPendingJobsIdIsNotBilledForIt() {
        CallRecord created = first.startJob(queued(ID));

        CallRecord repeated = first.call(queued(ID));
        assertThat(servers.entryOf(repeated).charges())
                .isEqualTo(new Charges(
                        null, Set.of(), null, null, TestRecords.NO_USAGE, new Charges.Total(null, List.of(), true, 0)));
        first.call(fetch(finished(ID)));

        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aJobsKeyLivesUntilTheJobEndsAndItsChildrenAreRolledUp() {
        CallNode root = first.open();
        String key = root.issueKey(TestRecords.ANCESTRY);
        first.finish(root.openChild(), TestRecords.model(1));
        CallRecord created = first.finish(root, queued(ID));
        Eventually.until(() -> first.count(MetricId.JOBS_STORED) == 1);
        servers.letPass(TestServers.JOB_TTL.minusMinutes(1));

        second.finish(second.child(key), TestRecords.model(20));
        second.call(fetch(finished(ID)));

        Charges charges = servers.entryOf(created).charges();
        assertThat(charges.price()).hasToString("7.1");
        assertThat(charges.ownPrice()).hasToString("5");
        assertThat(charges.partial()).isFalse();
        assertThat(first.open().join(key)).isEmpty();
    }

    @Test
    void aParentGetsTheUsageOfAChildJobThatEndsInTime() {
        CallNode parent = first.open();
        second.finish(second.child(parent.issueKey(TestRecords.ANCESTRY)), queued(ID));
        second.call(fetch(finished(ID)));

        Charges charges = servers.entryOf(first.finish(parent, TestRecords.application("app")))
                .charges();

        assertThat(charges.price()).hasToString("5");
        assertThat(charges.partial()).isFalse();
    }

    private static Optional<InputStream> body(String json) {
        return Optional.of(new ByteArrayInputStream(json.getBytes(UTF_8)));
    }

    private static Bodies.Kept kept(CallRecord entry) {
        return (Bodies.Kept) entry.bodies();
    }

    @Test
    void aJobWhoseStreamEndsInAnErrorEventIsStillBilledWhenItEnds() {
        String stream = "data: {\"type\":\"response.created\",\"response\":" + stored(ID, "in_progress")
                + "}\n\ndata: {\"type\":\"error\",\"code\":\"upstream_broken\"}\n\n";
        CallRecord created = first.startJob(TestRecords.creating(TestRecords.entry("model", null), "alice", stream));

        second.call(fetch(finished(ID)));

        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
    }
}
