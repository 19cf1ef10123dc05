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
    private final List<Lane> lanes;
    private final ByteSemaphore budget;
    private final long hurryBytes;
    private final Tally skipped;
    private final Faults faults;

    AnalyticsLog(LogSettings settings, List<Lane> lanes, ByteSemaphore budget, Meters meters, Faults faults) {
        this.settings = settings;
        this.lanes = List.copyOf(lanes);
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
        if (admitted.bodies() == Bodies.Omitted.BUDGET) {
            skipped.add(1);
            faults.warn(
                    "budget",
                    () ->
                            "DialTap is writing entries without bodies: the bodies that it holds have reached analytics.maxPendingBodyHeapPercent, "
                                    + settings.bodyBudgetBytes() + " bytes");
        }
        WaitingEntry waiting = new WaitingEntry(admitted, settings.omittedBodiesEmpty(), budget, lanes.size());
        boolean urgent = budget.held() > hurryBytes;
        for (Lane lane : lanes) {
            lane.offer(waiting, settings.maxPendingEntries(), urgent);
        }
    }
}
