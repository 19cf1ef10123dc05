package dev.dialtap.internal.call;

import static dev.dialtap.internal.usage.Quantity.INPUT;
import static dev.dialtap.internal.usage.Quantity.OUTPUT;
import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.pipeline.CallPipeline;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.usage.Counts;
import org.jspecify.annotations.Nullable;

/** What one outbound call bills, as the calls around it need to know it. Any thread may use it. */
final class OutboundShare {
    private final boolean insideJobRequest;
    private volatile @Nullable Call open;
    private volatile @Nullable Summary ended;
    private volatile boolean pricedAbove;

    /**
     * An outbound call's answer.
     *
     * @param usage for a fetch, that of the response which it fetched
     * @param priced whether the call's own entry has, or its job will have, a price
     */
    record Summary(
            Kind kind,
            @Nullable String responseId,
            @Nullable String deployment,
            @Nullable Counts usage,
            boolean priced) {
        static final Summary NONE = new Summary(Kind.ANSWER, null, null, null, false);

        static Summary of(CallRecord call, CallPipeline pipeline, boolean insideJobRequest) {
            if (OutboundLinks.isRelayedJob(call, insideJobRequest)) {
                return NONE;
            }
            String id = call.answer().id();
            if (call.is(Route.Kind.FETCH)) {
                return new Summary(Kind.FETCH, id, null, call.answer().usage(), false);
            }
            if (call.backgroundJobId() != null) {
                CallRecord finished = call.withCharges(Charges.unpriced(Counts.of(1, 1)));
                return new Summary(Kind.JOB, id, call.deployment(), null, pipeline.hasPrice(finished));
            }
            return new Summary(
                    Kind.ANSWER, id, call.deployment(), call.charges().usage(), pipeline.hasPrice(call));
        }

        long input() {
            return usage == null ? 0 : usage.orZero(INPUT);
        }

        long output() {
            return usage == null ? 0 : usage.orZero(OUTPUT);
        }
    }

    enum Kind {
        ANSWER,
        JOB,
        FETCH
    }

    OutboundShare(Call call, boolean insideJobRequest) {
        this.insideJobRequest = insideJobRequest;
        open = call;
    }

    OutboundShare(Summary summary) {
        insideJobRequest = false;
        ended = summary;
    }

    /** Call it under the call's lock. It releases the call, and so its bodies. */
    void end(Summary summary) {
        ended = summary;
        open = null;
    }

    boolean isOpen() {
        return open != null;
    }

    /** An open call has seen every byte that the application has, so its usage so far covers whatever was relayed. */
    Summary summary() {
        Call call = open;
        if (call == null) {
            return requireNonNull(ended);
        }
        return call.read(state -> {
            Summary last = ended;
            return last != null
                    ? last
                    : Summary.of(state.recordSoFar(), call.siblings().context().pipeline(), insideJobRequest);
        });
    }

    /** Whether the asking call is the first to price these tokens, which have no price in their own entry. */
    synchronized boolean claimPricing() {
        boolean first = !pricedAbove;
        pricedAbove = true;
        return first;
    }
}
