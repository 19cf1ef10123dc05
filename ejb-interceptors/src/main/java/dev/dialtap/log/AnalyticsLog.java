package dev.dialtap.log;

import dev.dialtap.call.Bodies;
import dev.dialtap.call.ByteSemaphore;
import dev.dialtap.call.Entry;
import dev.dialtap.settings.LogSettings;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meter;
import dev.dialtap.status.Meters;
import dev.dialtap.status.Tally;
import java.util.List;

/** One web module's log: applies the body budget, then queues each entry for the file and for every sink. */
public final class AnalyticsLog {
    private static final long HURRY_BYTES = 512 * 1024;

    private final LogSettings settings;
    private final Lane file;
    private final List<Lane> sinks;
    private final ByteSemaphore budget;
    private final long hurryBytes;
    private final Tally skipped;
    private final Faults faults;

    AnalyticsLog(
            LogSettings settings, Lane file, List<Lane> sinks, ByteSemaphore budget, Meters meters, Faults faults) {
        this.settings = settings;
        this.file = file;
        this.sinks = List.copyOf(sinks);
        this.budget = budget;
        this.faults = faults;
        skipped = meters.get(Meter.BODIES_SKIPPED);
        // A napping writer must never be the reason that the budget runs out.
        hurryBytes =
                settings.bodyBudgetBytes() > 0 ? Math.min(HURRY_BYTES, settings.bodyBudgetBytes() / 8) : HURRY_BYTES;
    }

    /** Never blocks. */
    public void append(Entry entry) {
        long bytes = entry.bodies().size();
        Entry admitted = bytes == 0 || budget.tryAcquire(bytes, settings.bodyBudgetBytes())
                ? entry
                : entry.withBodies(Bodies.Omitted.BUDGET);
        WaitingEntry waiting = new WaitingEntry(admitted, settings.omittedBodiesEmpty(), budget, 1 + sinks.size());
        boolean urgent = budget.held() > hurryBytes;
        if (file.offer(waiting, settings.maxPendingEntries(), urgent) && admitted.bodies() == Bodies.Omitted.BUDGET) {
            skipped.add(1);
            faults.warn("budget", this::budgetWarning);
        }
        for (Lane sink : sinks) {
            sink.offer(waiting, settings.maxPendingEntries(), urgent);
        }
    }

    private String budgetWarning() {
        return "DialTap is writing entries without bodies: the bodies that it holds have reached "
                + settings.bodyBudgetBytes() + " bytes, the limit of analytics.maxPendingBodyHeapPercent";
    }
}
