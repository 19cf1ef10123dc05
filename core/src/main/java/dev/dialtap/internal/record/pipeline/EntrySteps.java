package dev.dialtap.internal.record.pipeline;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Pricing;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.privacy.BodyPrivacy;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.job.JobBilling;
import dev.dialtap.internal.store.tree.Rollup;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;

/** The pipeline steps that are the same for a call and for an ended background job. None needs the store. */
public final class EntrySteps implements JobBilling {
    final BodyPrivacy privacy;
    final PricingStep pricing;
    private final SpanFactory spans;
    private final BiConsumer<CallRecord, JournalSlot> export;
    private final SpendCounters spend;
    private final Metrics metrics;
    final FaultReporter faults;
    private final Map<Billing.Unpriced, Metric> unpriced = new EnumMap<>(Billing.Unpriced.class);

    /** The last step, {@code export}, queues a record for the log file and the sinks. */
    public EntrySteps(
            BodyPrivacy privacy,
            Pricing pricing,
            SpanFactory spans,
            BiConsumer<CallRecord, JournalSlot> export,
            Metrics metrics,
            FaultReporter faults) {
        this.privacy = privacy;
        this.pricing = new PricingStep(pricing, faults);
        this.spans = spans;
        this.export = export;
        this.metrics = metrics;
        spend = new SpendCounters(metrics);
        this.faults = faults;
        for (Billing.Unpriced reason : Billing.Unpriced.values()) {
            unpriced.put(
                    reason,
                    metrics.labelled(
                            "dial_analytics_calls_unpriced_total",
                            "Calls with spend that has no price, or no sure one",
                            new Metric.Label("reason", reason.name().toLowerCase(Locale.ROOT))));
        }
    }

    @Override
    public Priced priceJob(CallRecord ended, Answers below, JournalSlot journal) {
        PricedCall job = pricing.priceEndedJob(ended, below);
        CallRecord priced = privacy.apply(job.record(), false);
        journal.ended(withoutDescendants(priced, below));
        faults.guard("measuring a background job", () -> spans.jobEnded(priced));
        count(priced);
        return new Priced(priced, pricing.settlement(job));
    }

    /** Runs the remaining steps on a record from a dead server's journal. Its span and call tree no longer exist. */
    CallRecord recovered(CallRecord record, boolean wasOpen) {
        return finishBill(pricing.priceRecovered(record, wasOpen));
    }

    /** The record that the journal keeps while a call waits for its descendants: its own bill, and a total marked as partial. */
    static CallRecord withoutDescendants(CallRecord priced, Answers below) {
        return below.isEmpty() ? priced : Rollup.PARTIAL.addTo(priced);
    }

    @Override
    public void export(CallRecord entry, JournalSlot journal) {
        CallRecord billed = finishBill(entry);
        journal.ended(billed);
        export.accept(billed, journal);
    }

    private CallRecord finishBill(CallRecord record) {
        CallRecord billed = pricing.forLine(record);
        Billing billing = billed.charges().billing();
        if (billing != null && billing.unpriced() != null) {
            requireNonNull(unpriced.get(billing.unpriced())).add(1);
        }
        faults.guard("counting spend", () -> spend.count(billed));
        return billed;
    }

    void count(CallRecord record) {
        if (record.lacksUsage() && record.charges().relayed() == null) {
            metrics.get(MetricId.WITHOUT_USAGE).add(1);
        }
        if (!record.charges().faults().isEmpty()) {
            metrics.get(MetricId.INVALID_USAGE).add(1);
        }
    }
}
