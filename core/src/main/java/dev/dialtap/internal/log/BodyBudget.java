package dev.dialtap.internal.log;

import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.log.queue.WaitingEntry;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.ByteSemaphore;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Monitoring;

/**
 * Limits the bytes of bodies that one web module's waiting entries hold.
 *
 * @param limitBytes 0 allows as much as the heap can spare
 */
record BodyBudget(ByteSemaphore held, long limitBytes, Monitoring monitoring) {
    private static final long FLUSH_BYTES = 512 * 1024;

    /**
     * Reserves the entry's bodies until all its destinations are done with it, or drops the bodies if they do not fit.
     */
    WaitingEntry admit(CallRecord entry, JournalSlot slot, Redaction redaction, int destinations) {
        long bytes = entry.bodies().size();
        boolean fits = bytes == 0 || held.tryAcquire(bytes, limitBytes);
        return new WaitingEntry(
                fits ? entry : entry.withBodies(Bodies.Omitted.BUDGET), slot, redaction, held, destinations);
    }

    /** Whether writers should skip their pause between batches, so that pausing never exhausts the budget. */
    boolean needsFlush() {
        return held.held() > (limitBytes > 0 ? Math.min(FLUSH_BYTES, limitBytes / 8) : FLUSH_BYTES);
    }

    void reportDroppedBodies() {
        monitoring.metrics().get(MetricId.BODIES_SKIPPED).add(1);
        monitoring
                .faults()
                .warn(
                        "budget",
                        () -> "DialTap is writing entries without bodies: the bodies that it holds have reached "
                                + (limitBytes == 0
                                        ? "a quarter of the heap that is otherwise free"
                                        : limitBytes + " bytes, the limit of analytics.maxPendingBodyHeapPercent"));
    }
}
