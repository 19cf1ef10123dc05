package dev.dialtap.internal.store.job;

import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.Timing;
import dev.dialtap.internal.store.tree.Rollup;
import java.time.Duration;
import java.time.Instant;

/** How a job ended, expressed as a change to the entry of the call that created it. */
interface JobEnding {
    /** The job did not end in time. */
    JobEnding EXPIRED = (created, now) -> ended(created, 500, Outcome.failed("job_expired"), now)
            .withCharges(Charges.unpriced(null))
            .withBodies(answeredWith(created.bodies(), Bodies.EMPTY));

    /** The application is stopping and its in-memory store is lost, so the job's final usage will never be known. */
    JobEnding STOPPED = (created, now) -> Rollup.PARTIAL.addTo(ended(
            created, created.response().status(), new Outcome(Outcome.Status.ABORTED, "application_stopped"), now));

    /** The application is stopping. Its next start bills the job, and this line is a placeholder until then. */
    JobEnding SUSPENDED = (created, now) -> STOPPED.applyTo(created.withCharges(Charges.unpriced(null)), now);

    /** The store already has a job with the same id, owner and deployment, which is billed instead. */
    JobEnding DUPLICATE = (created, now) -> Rollup.PARTIAL.addTo(created.withCharges(Charges.unpriced(null)));

    CallRecord applyTo(CallRecord created, Instant now);

    /** Whether a fetched response says that its job is over. An error without a status is a failure of the fetch, not of the job. */
    static boolean isFinal(ResponseMetadata response) {
        return response.status() != null
                && !response.isStatusPending()
                && switch (response.ending()) {
                    case COMPLETED, INCOMPLETE, FAILED -> true;
                    case PENDING, BROKEN_OFF, EMPTY, UNREAD -> false;
                };
    }

    /** The job ended with this response. Only the response bodies of {@code answer} are used. */
    static JobEnding answered(ResponseMetadata response, Bodies answer) {
        return (created, now) -> ended(created, created.response().status(), Outcome.of(200, response), now)
                .withAnswer(response)
                .withCharges(Charges.reported(response.usage(), response.usageFaults()))
                .withBodies(answeredWith(created.bodies(), answer));
    }

    private static CallRecord ended(CallRecord created, int status, Outcome outcome, Instant now) {
        Timing timing = created.response().timing();
        Duration untilNow = Duration.between(created.request().time(), now);
        return created.withResponse(new CallRecord.Response(
                status, outcome, untilNow.compareTo(timing.total()) > 0 ? timing.withTotal(untilNow) : timing));
    }

    /** Combines the creating call's request with the job's answer. If either was omitted, both are. */
    private static Bodies answeredWith(Bodies created, Bodies answer) {
        if (!(created instanceof Bodies.Kept question)) {
            return created;
        }
        return answer instanceof Bodies.Kept kept
                ? kept.withRequest(question.request(), question.requestNotes())
                : answer;
    }
}
