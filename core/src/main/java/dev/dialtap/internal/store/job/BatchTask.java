package dev.dialtap.internal.store.job;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.batch.BatchReport;
import dev.dialtap.internal.record.batch.PackedResults;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The task of applying one poll's status, or one download's results, to the batch's stored job. While it is queued, its
 * results are kept in the journal if they fit, and else on the heap.
 */
final class BatchTask {
    final JobHead head;
    final CallRecord call;
    final JournalSlot slot;
    final int bytes;
    /** How many lookups have found no batch, or a batch that another holder has claimed. */
    int misses;
    /** The progress after this task's last chunk, so that a retry after a store failure does not repeat it. */
    BatchProgress progress = BatchProgress.NEW;

    private @Nullable BatchReport report;

    BatchTask(JournaledJob task, JournalSlot slot) {
        head = task.head();
        call = task.job().record();
        this.slot = slot;
        report = requireNonNull(task.report());
        PackedResults results = report.results();
        bytes = results == null ? 0 : results.size();
    }

    /**
     * The id under which this task leases its batch. It is journaled as the head's {@code origin}, so a task that is
     * recovered after a kill can take its own lease again.
     */
    String holder() {
        return head.origin();
    }

    /** The task's report, reloaded from the journal if needed; empty if the journal has lost it. */
    Optional<BatchReport> report() {
        if (report == null) {
            report = JournaledJob.in(slot).map(JournaledJob::report).orElse(null);
        }
        return Optional.ofNullable(report);
    }

    /** Frees the heap while the task waits, if the journal has its results. */
    void unload() {
        if (bytes > 0 && slot.isKept()) {
            report = null;
        }
    }
}
