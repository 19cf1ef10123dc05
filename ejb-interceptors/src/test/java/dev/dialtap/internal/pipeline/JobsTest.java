package dev.dialtap.internal.pipeline;

import static dev.dialtap.internal.pipeline.TestRecords.creating;
import static dev.dialtap.internal.pipeline.TestRecords.fetch;
import static dev.dialtap.internal.pipeline.TestRecords.finished;
import static dev.dialtap.internal.pipeline.TestRecords.queued;
import static dev.dialtap.internal.pipeline.TestRecords.stored;
import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.record.Outcome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.api.Usage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobsTest extends OnEitherStore {
    private static final String ID = "resp_1";
    private static final BackgroundJob JOB = new BackgroundJob(ID, "model", "alice");

    @Test
    void threeFetchesOfAFinishedJobBillItOnce() {
        CallResult created = first.startJob(queued(ID));
        second.call(fetch(stored(ID, "in_progress")));
        site.letPass(Duration.ofSeconds(90));

        List<CallResult> fetches = List.of(
                second.call(fetch(finished(ID))), first.call(fetch(finished(ID))), second.call(fetch(finished(ID))));
        site.stop();

        CallRecord entry = site.entryOf(created);
        assertThat(Stream.concat(first.endedJobs.stream(), second.endedJobs.stream()))
                .extracting(CallRecord::charges)
                .containsExactly(entry.charges());
        assertThat(entry.charges().usage()).isEqualTo(Usage.of(30, 10));
        assertThat(entry.charges().price()).hasToString("5");
        assertThat(entry.request()).isEqualTo(created.entry().request());
        assertThat(entry.response()).isEqualTo(new CallRecord.Response(200, null, Outcome.COMPLETED, 90_000, null));
        assertThat(kept(entry).request()).hasToString(TestRecords.QUESTION);
        assertThat(kept(entry).response()).hasToString(finished(ID));
        assertThat(fetches)
                .allSatisfy(fetch -> assertThat(site.entryOf(fetch).charges()).isEqualTo(Charges.unpriced(null)));
    }

    @Test
    void fetchesAndScansThatRaceWriteEachJobOnce() {
        List<CallResult> jobs = IntStream.range(0, 40)
                .mapToObj(index -> first.startJob(queued("resp_" + index)))
                .toList();

        Stream.of(first, second).parallel().forEach(server -> {
            server.scan(job -> body(finished(job.responseId())));
            jobs.forEach(job -> server.call(fetch(finished(job.response().id()))));
        });
        jobs.forEach(site::entryOf);
        site.stop();

        assertThat(jobs)
                .allSatisfy(
                        job -> assertThat(site.entryOf(job).charges().price()).hasToString("5"));
    }

    @Test
    void anyServerKnowsAJobBeforeAndAfterItEnds() {
        CallResult created = first.startJob(queued(ID));
        assertThat(second.accounting.job(ID)).contains(JOB);
        assertThat(second.accounting.job("resp_other")).isEmpty();

        second.call(fetch(finished(ID)));
        site.entryOf(created);

        assertThat(second.accounting.job(ID)).contains(JOB);
    }

    @Test
    void theScanAsksEverySourceAndAsksAgainAfterAFailure() {
        CallResult created = first.startJob(queued(ID));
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

        assertThat(site.entryOf(created).charges().price()).hasToString("5");
        assertThat(asked).startsWith(JOB, JOB, JOB, JOB);
        assertThat(messages.all())
                .singleElement()
                .asString()
                .contains("IOException")
                .doesNotContain("canary");
    }

    @Test
    void theScanReadsUsagePastTheBodyCap() {
        CallResult created = first.startJob(queued(ID));

        first.scan(job ->
                body(finished(ID).replace("\"usage\"", "\"output_text\":\"" + "x".repeat(20_000) + "\",\"usage\"")));

        CallRecord entry = site.entryOf(created);
        assertThat(entry.charges().price()).hasToString("5");
        assertThat(kept(entry).response().toString())
                .hasSize(TestServers.MAX_BODY_BYTES + 2)
                .endsWith(">>");
    }

    @Test
    void anOverdueJobFailsUnlessItHasEndedAfterAll() {
        CallResult endless = first.startJob(queued(ID));
        CallResult late = first.startJob(queued("resp_late"));
        site.letPass(TestServers.JOB_TTL);

        first.scan(job -> body(job.equals(JOB) ? stored(ID, "in_progress") : finished("resp_late")));

        assertThat(site.entryOf(endless).response())
                .isEqualTo(new CallRecord.Response(500, null, Outcome.failed("job_expired"), TestServers.JOB_TTL.toMillis(), null));
        assertThat(site.entryOf(endless).charges()).isEqualTo(Charges.unpriced(null));
        assertThat(site.entryOf(late).charges().price()).hasToString("5");
    }

    @ParameterizedTest
    @CsvSource({"failed,FAILED", "cancelled,INCOMPLETE", "incomplete,INCOMPLETE"})
    void aJobThatEndsBadlyIsBilledForWhatItUsed(String status, Outcome.Status outcome) {
        CallResult created = first.startJob(queued(ID));

        second.call(fetch(finished(ID).replace("completed", status)));

        assertThat(site.entryOf(created).response().outcome().status()).isEqualTo(outcome);
        assertThat(site.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aBackgroundStreamIsAJobOnlyIfItWasCut() {
        String start = "data: {\"type\":\"response.created\",\"response\":" + stored(ID, "queued") + "}\n\n";
        String end = "data: {\"type\":\"response.completed\",\"response\":" + finished(ID) + "}\n\n";

        site.entryOf(first.call(creating(TestRecords.entry("model", null), "alice", start + end)));
        assertThat(first.accounting.job(ID)).isEmpty();

        CallResult cut = first.startJob(creating(TestRecords.entry("model", null), "alice", start));
        second.call(fetch(finished(ID)));
        assertThat(site.entryOf(cut).charges().price()).hasToString("5");
    }

    @Test
    void aSecuredJobGetsNoBodiesFromTheScan() {
        CallResult created = first.startJob(creating(
                TestRecords.entry("model", null).withBodies(Bodies.Omitted.SECURED), "alice", stored(ID, "queued")));

        first.scan(job -> body(finished(ID)));

        assertThat(site.entryOf(created).bodies()).isEqualTo(Bodies.Omitted.SECURED);
    }

    @Test
    void twoOwnersJobsWithOneIdStayApart() {
        CallResult alices = first.startJob(queued(ID));
        CallResult bobs = first.startJob(creating(TestRecords.entry("model", null), "bob", stored(ID, "queued")));

        second.call(fetch("bob", finished(ID)));
        assertThat(site.entryOf(bobs).response().outcome()).isEqualTo(Outcome.COMPLETED);
        second.call(fetch("alice", stored(ID, "cancelled")));

        assertThat(site.entryOf(alices).response().outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aSecondCallThatAnswersWithAPendingJobsIdIsNotBilledForIt() {
        CallResult created = first.startJob(queued(ID));

        CallResult repeated = first.call(queued(ID));
        assertThat(site.entryOf(repeated).charges())
                .isEqualTo(new Charges(null, null, null, List.of(), true, Set.of()));
        first.call(fetch(finished(ID)));

        assertThat(site.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aJobsKeyLivesUntilTheJobEndsAndItsChildrenAreRolledUp() {
        Ledger.Account root = first.open();
        String key = root.issueKey(TestRecords.ANCESTRY);
        first.settle(root.openChild(), TestRecords.model(1));
        CallResult created = first.settle(root, queued(ID));
        Eventually.until(() -> first.count(MetricId.JOBS_STORED) == 1);
        site.letPass(TestServers.JOB_TTL.minusMinutes(1));

        second.settle(second.child(key), TestRecords.model(20));
        second.call(fetch(finished(ID)));

        Charges charges = site.entryOf(created).charges();
        assertThat(charges.price()).hasToString("7.1");
        assertThat(charges.ownPrice()).hasToString("5");
        assertThat(charges.partial()).isFalse();
        assertThat(first.open().join(key)).isEmpty();
    }

    @Test
    void aParentGetsTheUsageOfAChildJobThatEndsInTime() {
        Ledger.Account parent = first.open();
        second.settle(second.child(parent.issueKey(TestRecords.ANCESTRY)), queued(ID));
        second.call(fetch(finished(ID)));

        Charges charges =
                site.entryOf(first.settle(parent, TestRecords.application("app"))).charges();

        assertThat(charges.price()).hasToString("5");
        assertThat(charges.partial()).isFalse();
    }

    private static Optional<InputStream> body(String json) {
        return Optional.of(new ByteArrayInputStream(json.getBytes(UTF_8)));
    }

    private static Bodies.Kept kept(CallRecord entry) {
        return (Bodies.Kept) entry.bodies();
    }
}
