package dev.dialtap.internal.export;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.ByteSemaphore;
import dev.dialtap.internal.export.file.LogFolder;
import dev.dialtap.internal.export.queue.ExportQueue;
import dev.dialtap.internal.export.queue.WaitingEntry;
import dev.dialtap.internal.journal.JournalSlot;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metric;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.settings.LogSettings;
import java.util.List;

/** One web module's log: applies the body budget, then queues each entry for the file and for every sink. */
public final class AnalyticsLog {
    private static final long FLUSH_BYTES = 512 * 1024;
    private static final LogSettings.PendingLimit NO_LIMIT =
            new LogSettings.PendingLimit(Integer.MAX_VALUE, Long.MAX_VALUE);

    private final LogSettings settings;
    private final LogFolder folder;
    private final ExportQueue file;
    private final List<ExportQueue> sinks;
    private final ByteSemaphore budget;
    private final long flushBytes;
    private final Metric skipped;
    private final FaultReporter faults;

    AnalyticsLog(
            LogSettings settings,
            LogFolder folder,
            ExportQueue file,
            List<ExportQueue> sinks,
            ByteSemaphore budget,
            Metrics metrics,
            FaultReporter faults) {
        this.settings = settings;
        this.file = file;
        this.folder = folder;
        this.sinks = List.copyOf(sinks);
        this.budget = budget;
        this.faults = faults;
        skipped = metrics.get(MetricId.BODIES_SKIPPED);
        // The writer's wait between batches must never be the reason that the budget runs out.
        flushBytes =
                settings.bodyBudgetBytes() > 0 ? Math.min(FLUSH_BYTES, settings.bodyBudgetBytes() / 8) : FLUSH_BYTES;
    }

    public LogFolder folder() {
        return folder;
    }

    /** Never blocks. The journal keeps the entry until the file has it. */
    public void append(CallRecord entry, JournalSlot journal) {
        append(entry, journal, settings.pending());
    }

    /** Takes an entry from a journal, past the limit of waiting entries. The journal's size is its bound. */
    public void appendRecovered(CallRecord entry, JournalSlot journal) {
        append(entry, journal, NO_LIMIT);
    }

    private void append(CallRecord entry, JournalSlot journal, LogSettings.PendingLimit limit) {
        long bytes = entry.bodies().size();
        CallRecord admitted = bytes == 0 || budget.tryAcquire(bytes, settings.bodyBudgetBytes())
                ? entry
                : entry.withBodies(Bodies.Omitted.BUDGET);
        WaitingEntry waiting =
                new WaitingEntry(admitted, journal, settings.omittedBodiesEmpty(), budget, 1 + sinks.size());
        boolean urgent = budget.held() > flushBytes;
        if (file.offer(waiting, limit, urgent) && admitted.bodies() == Bodies.Omitted.BUDGET) {
            skipped.add(1);
            faults.warn("budget", this::budgetWarning);
        }
        for (ExportQueue sink : sinks) {
            sink.offer(waiting, limit, urgent);
        }
    }

    private String budgetWarning() {
        return "DialTap is writing entries without bodies: the bodies that it holds have reached "
                + settings.bodyBudgetBytes() + " bytes, the limit of analytics.maxPendingBodyHeapPercent";
    }
}
