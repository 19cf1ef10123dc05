package dev.dialtap.internal.call;

import dev.dialtap.internal.billing.Answer;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.record.pipeline.PricedCall;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.store.tree.Settlement;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reports an outbound call's usage to its enclosing calls, which may repeat that usage and may end first. */
final class OutboundLinks implements Supplier<List<Answer>> {
    private final Call call;
    private final List<Call> enclosing;
    private final List<CallNode> ancestors;
    private final boolean insideJobRequest;

    // Guarded by the call.
    private @Nullable List<Answer> ended;

    OutboundLinks(Call call, List<Call> enclosing) {
        this.call = call;
        this.enclosing = enclosing;
        ancestors = enclosing.stream().map(Call::node).toList();
        insideJobRequest = enclosing.stream().anyMatch(ancestor -> ancestor.read(CallDraft::asksForJob));
        ancestors.forEach(ancestor -> ancestor.expect(this));
    }

    /**
     * The call's usage so far. It includes all that an ancestor may have relayed, since this call sees each byte before
     * the application does.
     */
    @Override
    public List<Answer> get() {
        return call.read(open -> ended != null ? ended : answersSoFar(open.priceInputSoFar()));
    }

    void finish(int status, JournalSlot journal) {
        CallContext context = call.registry().context();
        PricedCall priced = call.read(open -> {
            CallRecord finished = open.finish(status);
            LlmCall llm = finished.llm();
            boolean relayedJob = llm != null && isRelayedJob(llm.asksForBackgroundJob());
            CallRecord own = relayedJob
                    ? finished.withCharges(finished.charges().withUsage(null).with(new Relayed(Relayed.Kind.SHARED)))
                    : finished;
            PricedCall result = context.recording().pipeline().price(own, List.of(), call.node());
            ended = ancestors.isEmpty() || llm == null || relayedJob
                    ? List.of()
                    : context.recording().pipeline().answersOf(result);
            return result;
        });
        CallRecord record = priced.record();
        ancestors.forEach(ancestor -> ancestor.answered(this));
        if (call.read(draft -> draft.batch.createdBatch())) {
            enclosing.forEach(outer -> outer.update(draft -> draft.batch.relaysCreation()));
        }
        if (record.llm() == null) {
            CallRecord free = record.withCharges(Charges.unpriced(null));
            call.node().rollUp(free, Settlement.none(null), otherTraffic -> {});
            journal.done();
            return;
        }
        // The call is counted only now, since it could have turned out to be no LLM call, or a duplicate.
        context.metrics().get(MetricId.CALLS).add(1);
        context.recording().pipeline().complete(priced, call.span(), call.node(), journal);
    }

    private List<Answer> answersSoFar(PriceInput open) {
        return !open.api().isLlm() || isRelayedJob(open.api().background())
                ? List.of()
                : call.registry().context().recording().pipeline().answersSoFar(open);
    }

    /**
     * Whether this call forwards an inbound request for a background job. The inbound call is then billed for the job,
     * since only it knows the job's owner and how to fetch it.
     */
    private boolean isRelayedJob(boolean asksForJob) {
        return insideJobRequest && asksForJob;
    }
}
