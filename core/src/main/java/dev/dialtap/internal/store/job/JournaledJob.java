package dev.dialtap.internal.store.job;

import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.record.batch.BatchReport;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the journal holds of a job, or of a fetch that the store has yet to answer. The component names are part of the
 * journal's format.
 *
 * @param report the status or results from a batch's poll or download; null for any other item
 */
public record JournaledJob(
        JobHead head, StoredJob job, @Nullable BatchReport report) {
    JournaledJob(JobHead head, StoredJob job) {
        this(head, job, null);
    }

    /** Empty if the slot holds no job. */
    public static Optional<JournaledJob> in(JournalSlot slot) {
        return slot.readJob(JournaledJob.class);
    }

    /** Replaces what the slot holds. Bodies, claims and headers are left out. */
    void saveIn(JournalSlot slot) {
        slot.job(new JournaledJob(head, job.withRecord(slot.withoutContent(job.record())), report));
    }
}
