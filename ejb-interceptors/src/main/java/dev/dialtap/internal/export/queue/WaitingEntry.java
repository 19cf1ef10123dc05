package dev.dialtap.internal.export.queue;

import dev.dialtap.api.AnalyticsEntry;
import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.ByteSemaphore;
import dev.dialtap.internal.export.line.EntryJson;
import dev.dialtap.internal.export.line.LineBuffer;
import dev.dialtap.internal.journal.JournalSlot;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.EntryBounds;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicInteger;

/** An entry on its way to several destinations. Its permits go back when the last of them is done with it. */
public final class WaitingEntry implements AnalyticsEntry {
    private final CallRecord entry;
    private final boolean omittedBodiesEmpty;
    private final ByteSemaphore budget;
    private final AtomicInteger holders;
    private final JournalSlot journal;
    private final long memberBytes;
    private volatile boolean leftToJournal;

    /** What is given up first when a queue is full comes first. */
    enum Rank {
        STRANGER,
        FREE,
        BILLED
    }

    public WaitingEntry(
            CallRecord entry, JournalSlot journal, boolean omittedBodiesEmpty, ByteSemaphore budget, int holders) {
        this.journal = journal;
        memberBytes = EntryBounds.heapBytes(entry);
        this.entry = entry;
        this.omittedBodiesEmpty = omittedBodiesEmpty;
        this.budget = budget;
        this.holders = new AtomicInteger(holders);
    }

    @Override
    public String json() {
        return EntryJson.of(entry, omittedBodiesEmpty);
    }

    @Override
    public String jsonWithoutBodies() {
        return EntryJson.of(
                entry.bodies().resolve() instanceof Bodies.Kept kept ? entry.withBodies(kept.withoutTexts()) : entry,
                omittedBodiesEmpty);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        EntryJson.stream(entry, omittedBodiesEmpty, out);
    }

    public void appendTo(LineBuffer out) throws IOException {
        EntryJson.write(entry, omittedBodiesEmpty, out);
    }

    public JournalSlot journal() {
        return journal;
    }

    /** Whether a stop has given up waiting for it, so that the next start writes it. */
    public boolean isLeftToJournal() {
        return leftToJournal;
    }

    void leaveToJournal() {
        leftToJournal = true;
    }

    Rank rank() {
        if (entry.isBillable()) {
            return Rank.BILLED;
        }
        return entry.isRefusedStranger() ? Rank.STRANGER : Rank.FREE;
    }

    /** Roughly the heap that it takes apart from its bodies. */
    long memberBytes() {
        return memberBytes;
    }

    long bodyBytes() {
        return entry.bodies().size();
    }

    void release() {
        if (holders.decrementAndGet() == 0) {
            budget.release(bodyBytes());
        }
    }
}
