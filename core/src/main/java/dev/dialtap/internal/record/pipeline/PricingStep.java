package dev.dialtap.internal.record.pipeline;

import dev.dialtap.internal.billing.Answer;
import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.billing.Pricing;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.Relayed.Kind;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.tree.Settlement;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The pipeline's only way into {@link Pricing}. If pricing throws, the call still gets its entry, flagged. */
final class PricingStep {
    private final Pricing pricing;
    private final FaultReporter faults;

    PricingStep(Pricing pricing, FaultReporter faults) {
        this.pricing = pricing;
        this.faults = faults;
    }

    /** Prices a call that has just finished. A background job that has no usage yet is priced when it ends. */
    PricedCall priceCall(CallRecord call, List<Counts> parts, Answers below) {
        Counts reported = call.charges().usage();
        String jobId = call.charges().is(Kind.SHARED) ? null : call.backgroundJobId();
        if (jobId != null && below.hasOutboundJob(jobId)) {
            return new PricedCall(priceAs(Kind.SHARED, call), reported, parts, below, null);
        }
        return new PricedCall(
                jobId != null && reported == null ? call : judgeAndPrice(call, parts, below),
                reported,
                parts,
                below,
                jobId);
    }

    PricedCall priceEndedJob(CallRecord job, Answers below) {
        return new PricedCall(
                judgeAndPrice(job, List.of(), below), job.charges().usage(), List.of(), below, null);
    }

    /** Prices a record from the journal of a server that died, unless it was priced before. */
    CallRecord priceRecovered(CallRecord record, boolean wasOpen) {
        if (wasOpen) {
            return guarded(record, pricing::price);
        }
        // Earlier releases journaled a call that was waiting for its children as if it relayed their usage. That was
        // never confirmed, so price it as unsure.
        Charges charges = record.charges();
        Billing billing = charges.billing();
        boolean waited = charges.partial()
                && charges.relayed() == null
                && billing != null
                && billing.source() == Billing.Source.CHILDREN;
        return waited ? priceAs(Kind.MAYBE_CHILDREN, record) : record;
    }

    CallRecord priceAs(Kind verdict, CallRecord record) {
        return guarded(record, (call, charges) -> pricing.price(call, charges.with(new Relayed(verdict))));
    }

    /**
     * The step that judges an unsure relay verdict again once the descendants end. Until then the call keeps its bill.
     */
    Settlement settlement(PricedCall priced) {
        Charges first = priced.record().charges();
        Relayed relayed = first.relayed();
        if (!priced.below().pending() || relayed == null || !relayed.kind().isUnsure()) {
            return Settlement.none(priced.reported());
        }
        // The settlement outlives this method, so it must not capture the record with its unmasked bodies.
        Counts reported = priced.reported();
        List<Counts> parts = priced.parts();
        boolean reprice = pricing.dependsOnRelay(priced.record().priceInput(), first);
        return new Settlement(
                reported,
                reprice,
                (entry, below) -> guarded(entry, (call, charges) -> {
                    Charges judged =
                            pricing.judge(call, charges.withUsage(reported).with(null), parts, below.unclaimed());
                    if (reprice) {
                        return pricing.price(call, judged.billed(null, null));
                    }
                    // The ancestors already have this call's usage, so only its verdict may change.
                    return Objects.equals(judged.usage(), charges.usage()) ? judged : charges;
                }));
    }

    List<Answer> answersOf(PricedCall priced) {
        PriceInput call = priced.record().priceInput();
        return priced.jobId() != null && priced.reported() == null
                ? answersSoFar(call)
                : Answer.of(call, priced.record().charges(), priced.reported());
    }

    List<Answer> answersSoFar(PriceInput call) {
        try {
            return pricing.answerSoFar(call);
        } catch (Throwable e) {
            faults.report("pricing a call", e);
            return Answer.of(
                    call,
                    pricing.flagged(call, Charges.NONE, Billing.Unpriced.MISSING_RATE),
                    call.response().usage());
        }
    }

    @Nullable
    Relayed judge(PriceInput call, Counts usage, Answers below) {
        return pricing.judge(call, Charges.unpriced(usage), List.of(), below).relayed();
    }

    /** Finalizes the charges for the log: flags a call that was never priced, and merges its descendants' usage. */
    CallRecord forLine(CallRecord record) {
        return guarded(
                record,
                (call, charges) -> pricing.flaggedIfNeverPriced(call, charges).withDescendantsMerged());
    }

    private CallRecord judgeAndPrice(CallRecord record, List<Counts> parts, Answers below) {
        return guarded(record, (call, charges) -> pricing.price(call, pricing.judge(call, charges, parts, below)));
    }

    private CallRecord guarded(CallRecord record, BiFunction<PriceInput, Charges, Charges> step) {
        PriceInput call = record.priceInput();
        try {
            return record.withCharges(step.apply(call, record.charges()));
        } catch (Throwable e) {
            faults.report("pricing a call", e);
            return record.withCharges(pricing.flagged(call, record.charges(), Billing.Unpriced.MISSING_RATE));
        }
    }
}
