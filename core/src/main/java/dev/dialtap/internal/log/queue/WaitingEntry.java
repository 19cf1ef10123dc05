package dev.dialtap.internal.log.queue;

import dev.dialtap.api.AnalyticsEntry;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.log.line.LineBuffer;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.ByteSemaphore;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.EntryBounds;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicInteger;

/** An entry that waits for one or more destinations. Its body bytes return to the budget when all are done. */
public final class WaitingEntry implements AnalyticsEntry {
    private final Redaction redaction;
    private final ByteSemaphore budget;
    private final AtomicInteger holders;
    private final JournalSlot journal;
    private final long memberBytes;
    private final long bodyBytes;
    private volatile CallRecord entry;
    private volatile boolean leftToJournal;

    /** A full queue drops the lowest rank first. */
    enum Rank {
        REJECTED_ANONYMOUS,
        WITHOUT_USAGE,
        BILLED
    }

    /** {@code holders} is the number of destinations. The caller has taken the entry's body bytes from the budget. */
    public WaitingEntry(CallRecord entry, JournalSlot journal, Redaction redaction, ByteSemaphore budget, int holders) {
        bodyBytes = entry.bodies().size();
        this.journal = journal;
        memberBytes = EntryBounds.heapBytes(entry);
        this.entry = entry;
        this.redaction = redaction;
        this.budget = budget;
        this.holders = new AtomicInteger(holders);
    }

    @Override
    public String json() {
        return EntryJson.of(forOutput(), redaction.emptyBodies());
    }

    @Override
    public String jsonWithoutBodies() {
        CallRecord bare = entry.withUris(redaction.withoutQuery());
        return EntryJson.of(
                bare.bodies().resolve() instanceof Bodies.Kept kept ? bare.withBodies(kept.withoutTexts()) : bare,
                redaction.emptyBodies());
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        EntryJson.stream(forOutput(), redaction.emptyBodies(), out);
    }

    public void appendTo(LineBuffer out) throws IOException {
        EntryJson.write(forOutput(), redaction.emptyBodies(), out);
    }

    public JournalSlot journal() {
        return journal;
    }

    /** Whether shutdown timed out and left this entry in the journal for the next start to write. */
    public boolean isLeftToJournal() {
        return leftToJournal;
    }

    void leaveToJournal() {
        leftToJournal = true;
    }

    public CallRecord record() {
        return entry;
    }

    /** A copy for a single destination, without the content that the journal leaves out. */
    WaitingEntry asJournaled() {
        return new WaitingEntry(journal.withoutContent(entry), journal, redaction, budget, 1);
    }

    /** Drops the bodies so that the bill can still be written. Returns whether there were any. */
    boolean shedBodies() {
        CallRecord whole = entry;
        if (whole.bodies().size() == 0) {
            return false;
        }
        entry = whole.withBodies(Bodies.Omitted.BUDGET);
        return true;
    }

    Rank rank() {
        if (entry.isBillable()) {
            return Rank.BILLED;
        }
        return entry.isRejectedAnonymous() ? Rank.REJECTED_ANONYMOUS : Rank.WITHOUT_USAGE;
    }

    /** The entry's approximate size on the heap, without its bodies. */
    long memberBytes() {
        return memberBytes;
    }

    long bodyBytes() {
        return bodyBytes;
    }

    void release() {
        if (holders.decrementAndGet() == 0) {
            budget.release(bodyBytes());
        }
    }

    /** A line without bodies has no query values either, since those can be content too. */
    private CallRecord forOutput() {
        CallRecord now = entry;
        return now.bodies().resolve() instanceof Bodies.Omitted ? now.withUris(redaction.withoutQuery()) : now;
    }
}
