package dev.dialtap.internal.store.job;

import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.tree.DeferredEntries;
import dev.dialtap.internal.store.tree.PendingRollup;
import dev.dialtap.internal.store.tree.Rollup;
import dev.dialtap.internal.store.tree.RollupCoordinator;
import dev.dialtap.internal.store.tree.Settlement;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.time.Duration;
import java.time.Instant;

/** Takes a job's entry through its call tree to the log. */
public record JobWriter(JobBilling billing, RollupCoordinator rollups, Metrics metrics) {
    /** Holds a new job's entry until the store has answered. */
    DeferredEntries.Held hold(CallRecord created, JournalSlot journal) {
        return rollups.deferred().hold(created, entry -> billing.export(entry, journal));
    }

    /** Keeps the job's tree in the store, if children may report to the job while it runs. */
    void keepTree(PendingRollup rollup, Duration lifetime) {
        if (rollup.collects()) {
            rollups.trees().keep(rollup.position(), lifetime);
        }
    }

    /**
     * Writes the entry of a job that has ended. {@code afterExport}, which must not throw, runs once the entry is in the
     * log's queue.
     */
    void write(StoredJob job, JobEnding ending, Instant now, JournalSlot journal, Runnable afterExport) {
        CallRecord ended = ending.applyTo(job.record(), now);
        metrics.get(MetricId.JOBS_CLAIMED).add(1);
        JobBilling.Priced priced = billing.priceJob(ended, job.rollup().answers(), journal);
        DeferredEntries.Held held = rollups.deferred().hold(priced.entry(), entry -> {
            billing.export(entry, journal);
            afterExport.run();
        });
        rollups.rollUpJob(held, priced.settlement(), job.rollup());
    }

    /** Writes an entry that is neither a call's nor a stored job's, such as a batch's result. It is in no call tree. */
    void writeExtra(CallRecord entry, JournalSlot journal) {
        metrics.get(MetricId.CALLS).add(1);
        billing.export(billing.priceJob(entry, Answers.NONE, journal).entry(), journal);
    }

    /** Writes the entry of a job that could not be kept. The usage is omitted if another line may bill the job. */
    void writeUnfinished(DeferredEntries.Held held, PendingRollup rollup, boolean isOnlyLine) {
        CallRecord entry = held.entry();
        held.replace(Rollup.PARTIAL.addTo(isOnlyLine ? entry : entry.withCharges(Charges.unpriced(null))));
        rollups.rollUpJob(held, Settlement.none(held.entry().charges().usage()), rollup);
    }
}
