package dev.dialtap.internal.log;

import dev.dialtap.api.LogShipper;
import dev.dialtap.internal.log.file.LogSearch;
import dev.dialtap.internal.log.journal.Journal;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.log.journal.LogPosition;
import dev.dialtap.internal.log.line.LoggedLine;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.log.queue.ExportQueue;
import dev.dialtap.internal.log.queue.WaitingEntry;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.settings.LogSettings;
import dev.dialtap.internal.util.Background;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** One web module's log. It applies the body budget, then queues each entry for the file and for every sink. */
public final class AnalyticsLog {
    private final SharedLog file;
    private final List<ExportQueue> sinks;
    private final Journal journal;
    private final BodyBudget budget;
    private final LogSettings.PendingLimit limit;
    private final Redaction redaction;

    AnalyticsLog(
            SharedLog file,
            List<ExportQueue> sinks,
            Journal journal,
            BodyBudget budget,
            LogSettings.PendingLimit limit,
            Redaction redaction) {
        this.file = file;
        this.sinks = sinks;
        this.journal = journal;
        this.budget = budget;
        this.limit = limit;
        this.redaction = redaction;
    }

    public Journal journal() {
        return journal;
    }

    /** Queues the entry without waiting for the writer. The journal slot keeps the entry until its line is written. */
    public void append(CallRecord entry, JournalSlot slot) {
        enqueue(entry, slot, limit);
    }

    /**
     * Queues an entry from a dead server's journal. The queue's limit is ignored, as the journal's size bounds these.
     */
    public void appendRecovered(CallRecord entry, JournalSlot slot) {
        enqueue(entry, slot, ExportQueue.NO_LIMIT);
    }

    /**
     * Searches the log where a dead server began its last batches, and returns a test for whether an entry is there.
     */
    public Predicate<CallRecord> linesAt(Collection<LogPosition> batches) {
        Set<String> keys = new HashSet<>();
        batches.forEach(batch -> keys.addAll(LogSearch.keysAt(file.folder(), batch)));
        return entry -> keys.contains(LoggedLine.keyOf(entry));
    }

    /** Feeds the shipper from this log's files. */
    public void ship(LogShipper shipper, Background background) {
        file.ship(shipper, background);
    }

    /** Starts retention, syncing and the draining of the overflow, unless they are running. */
    public void startUpkeep(Background background) {
        file.startUpkeep(background, this::drainOverflow);
    }

    private void drainOverflow() {
        file.overflow().drain(() -> file.queue().awaitSpareRoom(limit), entry -> {
            JournalSlot slot = journal.newSlot();
            slot.ended(entry);
            // Queue the entry only for the file: the sinks were offered it when its call ended.
            file.queue().offer(budget.admit(entry, slot, redaction, 1), ExportQueue.NO_LIMIT, true);
        });
    }

    private void enqueue(CallRecord entry, JournalSlot slot, LogSettings.PendingLimit within) {
        WaitingEntry waiting = budget.admit(entry, slot, redaction, 1 + sinks.size());
        boolean overBudget = waiting.record().bodies() == Bodies.Omitted.BUDGET;
        boolean urgent = budget.needsFlush();
        if (file.queue().offer(waiting, within, urgent) && overBudget) {
            budget.reportDroppedBodies();
        }
        for (ExportQueue sink : sinks) {
            sink.offer(waiting, within, urgent);
        }
    }
}
