package dev.dialtap.internal.record.pipeline;

import dev.dialtap.internal.billing.Answer;
import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.Relayed.Kind;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.privacy.BodyPrivacy;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.EntryBounds;
import dev.dialtap.internal.record.batch.BatchCapture;
import dev.dialtap.internal.store.job.Jobs;
import dev.dialtap.internal.store.job.StoredJob;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.store.tree.PendingRollup;
import dev.dialtap.internal.store.tree.Settlement;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a finished call through pricing, body filters, telemetry and roll-up to its line. No step blocks. */
public final class CallPipeline {
    private final EntrySteps steps;
    private final BodyPrivacy privacy;
    private final PricingStep pricing;
    private final Jobs jobs;
    private final FaultReporter faults;

    public CallPipeline(EntrySteps steps, Jobs jobs) {
        this.steps = steps;
        this.jobs = jobs;
        privacy = steps.privacy;
        pricing = steps.pricing;
        faults = steps.faults;
    }

    /**
     * Processes a finished call, once. Its record is exported now, or when its children or its background job end.
     *
     * @param parts the pieces in which its usage came; empty if it came whole
     */
    public void complete(CallRecord finished, List<Counts> parts, CallSpan span, CallNode node, JournalSlot journal) {
        complete(price(finished, parts, node), span, node, journal);
    }

    /** Runs only the pricing step, for an outbound call, whose ancestors need its price at once. */
    public PricedCall price(CallRecord finished, List<Counts> parts, CallNode node) {
        return pricing.priceCall(EntryBounds.apply(finished), parts, node.answers());
    }

    /** The steps after {@link #price}. Bodies are filtered only now, since a price per character counts them as they were sent. */
    public void complete(PricedCall call, CallSpan span, CallNode node, JournalSlot journal) {
        String jobId = call.jobId();
        CallRecord priced = privacy.apply(call.record(), jobId != null);
        Settlement settlement = pricing.settlement(call);
        if (jobId == null) {
            journal.ended(EntrySteps.withoutDescendants(priced, call.below()));
        }

        // The span cannot wait for the relay verdict (whether the usage is the children's). If that may change the
        // price, the span shows only the call's own fee, which is due either way.
        CallRecord forSpan = settlement.changesPrice() ? pricing.priceAs(Kind.CHILDREN, priced) : priced;

        faults.guard("enriching a span", () -> span.publish(jobId != null ? privacy.forSpanOfJob(forSpan) : forSpan));
        steps.count(priced);

        if (jobId == null) {
            node.rollUp(priced, settlement, entry -> steps.export(entry, journal));
        } else {
            CallRecord masked = priced.withBodies(priced.bodies().resolve());
            PendingRollup pending =
                    node.suspend(answersOf(call), priced.request().outbound());
            jobs.defer(jobId, new StoredJob(masked, pending), journal);
        }

        if (priced.is(Route.Kind.FETCH)) {
            faults.guard("finishing a background job", () -> jobs.fetched(privacy.asAnswerOfJob(call.record())));
        }
    }

    /** Passes on a batch call's status and results. The batch's entries inherit its caller and masked URI. */
    public void completeBatchCall(BatchCapture.Captured captured) {
        faults.guard(
                "taking a batch call",
                () -> jobs.batchCallEnded(privacy.apply(EntryBounds.apply(captured.call()), false), captured));
    }

    /** The usage of a finished call that its ancestors may relay. */
    public List<Answer> answersOf(PricedCall call) {
        return pricing.answersOf(call);
    }

    /** The usage so far of an open outbound call, which its ancestors may relay. */
    public List<Answer> answersSoFar(PriceInput open) {
        return pricing.answersSoFar(open);
    }

    /** Judges whether usage added after a call's end repeats its descendants'. Null if it is plainly the call's own. */
    public @Nullable Relayed judgeLate(PriceInput call, Counts added, CallNode node) {
        return pricing.judge(call, added, node.answers());
    }

    CallRecord recovered(CallRecord record, boolean wasOpen) {
        return steps.recovered(record, wasOpen);
    }
}
