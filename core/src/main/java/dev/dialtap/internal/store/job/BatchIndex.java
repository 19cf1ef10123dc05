package dev.dialtap.internal.store.job;

import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.store.Store;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Finds the job of a batch, by the batch's id or by the id of its result file. */
final class BatchIndex {
    private static final int MAX_REMEMBERED = 1_000;

    private final JobContext context;
    private final JobLeases leases;
    // Guarded by this. Oldest first.
    private final Deque<JournalSlot> remembered = new ArrayDeque<>();

    BatchIndex(JobContext context, JobLeases leases) {
        this.context = context;
        this.leases = leases;
    }

    /** The batch's job, if the store has it. Waits for the store. */
    Optional<JobLeases.Job> find(String batchId) {
        return Store.await(leases.lookUp(JobHead.fileOf(batchId))).stream()
                .filter(job -> job.head().isBatch())
                .findFirst();
    }

    /** The batch whose results are in this file. Waits for the store. */
    Optional<String> batchOf(String resultFile) {
        return Store.await(leases.lookUp(JobHead.linkOf(resultFile).file())).stream()
                .map(link -> link.head().job().responseId())
                .findFirst();
    }

    /**
     * Keeps a billed batch in the journal. A store in memory would forget it in a restart, and a later download would
     * then be flagged as that of an unknown batch.
     */
    void rememberBilled(JobHead head, StoredJob job) {
        if (!context.isDurable()) {
            JournalSlot slot = context.newSlot();
            new JournaledJob(head, job.withProgress(job.progress().in(BatchProgress.Phase.BILLED))).saveIn(slot);
            keep(slot);
        }
    }

    /** Restores a billed batch from the journal of an earlier run. */
    void adoptBilled(JournaledJob batch, JournalSlot slot) {
        if (context.now().isAfter(batch.head().resultsGoneAt())) {
            slot.done();
            return;
        }
        leases.markWritten(batch.head());
        context.retries().start(() -> context.linkResultFile(batch.head(), batch.job()));
        keep(slot);
    }

    private synchronized void keep(JournalSlot slot) {
        remembered.add(slot);
        if (remembered.size() > MAX_REMEMBERED) {
            remembered.remove().done();
        }
    }
}
