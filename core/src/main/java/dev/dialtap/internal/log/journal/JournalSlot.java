package dev.dialtap.internal.log.journal;

import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.RecordJson;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call's item in the journal, from the call's arrival until its line is written. Each state replaces the last. It
 * is thread-safe and never throws: if the journal is full or missing, the call goes on without it.
 */
public final class JournalSlot {
    /** The slot of a call that is not journaled. */
    public static final JournalSlot NONE = new JournalSlot(null, 0);

    /** Stored as the batch position once the line is in the log and only the job's lease remains to be returned. */
    static final LogPosition WRITTEN = new LogPosition(0, -1);

    private static final int ALL = 100;
    // Percent of the journal that entries without usage may fill, so that a flood of rejected requests leaves room for
    // bills.
    private static final int SHARE_WITHOUT_USAGE = 50;

    private final @Nullable JournalFile file;
    private final long id;
    // All guarded by this.
    private int block = BlockFile.NONE;
    private int version;
    private @Nullable OpenCall open;
    private @Nullable Charges charges;
    private EndedCall.@Nullable Lease lease;
    private Stage stage;

    private enum Stage {
        NO_BILL,
        /** The journal holds the call's latest charges. */
        BILL_KEPT,
        /** The line is written, or never will be. Nothing more is journaled. */
        DONE
    }

    /** The first byte of an item. */
    enum Kind {
        OPEN('O'),
        ENDED('B'),
        JOB('J');

        final byte code;

        Kind(char code) {
            this.code = (byte) code;
        }
    }

    /** A slot without a file journals nothing. */
    JournalSlot(@Nullable JournalFile file, long id) {
        this.file = file;
        this.id = id;
        stage = file == null ? Stage.DONE : Stage.NO_BILL;
    }

    JournalSlot(JournalFile file, BlockFile.Stored found) {
        this(file, found.item().slot());
        block = found.block();
        version = found.item().version();
        stage = Stage.BILL_KEPT;
    }

    /** Whether there is a journal to write to. */
    public boolean isActive() {
        return file != null;
    }

    /** Whether the journal has an item for this call, which recovery would find after a kill. */
    public synchronized boolean isKept() {
        return block != BlockFile.NONE;
    }

    /** Whether the journal has the call's latest charges. */
    public synchronized boolean hasBill() {
        return stage == Stage.BILL_KEPT && isKept();
    }

    /** Whether recovery would find the bill. Unlike {@link #hasBill}, this reads the file, to detect truncation. */
    public boolean canRecoverBill() {
        return hasBill() && payload().isPresent();
    }

    public synchronized void open(OpenCall call) {
        if (stage != Stage.DONE && !call.equals(open)) {
            open = call;
            replace(call::encode, ALL);
        }
    }

    /** Journals the ended call without its content. Nothing is written if the charges are unchanged. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized void ended(CallRecord record) {
        if (record.charges() == charges || stage == Stage.DONE) {
            return;
        }
        open = null;
        charges = record.charges();
        boolean billable = record.isBillable() || lease != null;
        EndedCall ended = new EndedCall(withoutContent(record), lease);
        boolean kept = replace(ended::encode, billable ? ALL : SHARE_WITHOUT_USAGE);
        stage = kept ? Stage.BILL_KEPT : Stage.NO_BILL;
        if (!kept && !billable) {
            remove();
        }
    }

    /** Journals a job whose record has been through {@link #withoutContent}. {@link #isKept} tells if it fitted. */
    public synchronized void job(Record job) {
        open = null;
        if (!replace(() -> RecordJson.write(Kind.JOB.code, job), ALL)) {
            // Otherwise isKept would mistake the open call's item for the job.
            remove();
        }
    }

    /** The job that {@link #job} wrote; empty if the journal does not have it. */
    public synchronized <T extends Record> Optional<T> readJob(Class<T> type) {
        return payload().filter(bytes -> bytes[0] == Kind.JOB.code).map(bytes -> RecordJson.read(bytes, 1, type));
    }

    /** Keeps the slot, even after its line is written, until {@link #leaseReturned}. */
    public synchronized void leased(EndedCall.Lease held) {
        if (stage != Stage.DONE) {
            lease = held;
        }
    }

    public synchronized void leaseReturned() {
        lease = null;
        if (stage == Stage.DONE) {
            remove();
        }
    }

    /** Stores the log position of the call's batch, where recovery looks if the server dies before {@link #done}. */
    public synchronized void writingAt(LogPosition batch) {
        if (file != null && isKept()) {
            file.setBatch(block, batch);
        }
    }

    /** Frees the slot once the call's line is written or dropped, unless a job's lease is still to be returned. */
    public synchronized void done() {
        stage = Stage.DONE;
        if (lease == null) {
            remove();
        } else {
            writingAt(WRITTEN);
        }
    }

    /** The record without bodies, query values, claims and headers. Without a journal, its URIs are emptied too. */
    public CallRecord withoutContent(CallRecord record) {
        return EndedCall.withoutContent(record, file == null ? uri -> "" : file.withoutQuery());
    }

    /**
     * Returns the item's new slot in the other file, or this slot if that has no room. A kill may leave the item in
     * both.
     */
    synchronized JournalSlot moveTo(JournalFile other) {
        JournalSlot moved = other.newSlot();
        moved.block = payload()
                .map(bytes -> other.replace(
                        () -> new BlockFile.Item(moved.id, 0, bytes), BlockFile.NONE, SHARE_WITHOUT_USAGE, false))
                .orElse(BlockFile.NONE);
        if (!moved.isKept()) {
            return this;
        }
        done();
        return moved;
    }

    private synchronized Optional<byte[]> payload() {
        return file == null || block == BlockFile.NONE ? Optional.empty() : file.payload(block);
    }

    /** Returns false, and keeps the old item, if the new one is not written. */
    private boolean replace(Supplier<byte[]> payload, int maxPercent) {
        if (file == null || stage == Stage.DONE) {
            return false;
        }
        int written =
                file.replace(() -> new BlockFile.Item(id, ++version, payload.get()), block, maxPercent, open == null);
        if (written != BlockFile.NONE) {
            block = written;
        }
        return written != BlockFile.NONE;
    }

    private void remove() {
        int removed = block;
        block = BlockFile.NONE;
        if (file != null) {
            file.remove(removed);
        }
    }
}
