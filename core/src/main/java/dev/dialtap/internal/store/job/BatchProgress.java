package dev.dialtap.internal.store.job;

import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.batch.BatchStatus;
import dev.dialtap.internal.record.batch.PackedResults;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a batch since it was created. The component names are part of the stored job's format.
 *
 * @param due when the results become overdue. Null until a poll sees the batch end; the job's deadline applies till
 *     then
 * @param order the {@link PackedResults#order} checksum of the download whose results are being written
 * @param chunksWritten how many of that download's chunks have their entries
 */
public record BatchProgress(
        Phase phase, BatchStatus.End end, @Nullable Instant due, long order, int chunksWritten) {
    static final BatchProgress NEW = new BatchProgress(Phase.OPEN, BatchStatus.End.UNKNOWN, null, 0, 0);

    public enum Phase {
        OPEN,
        /** A flagged placeholder entry was written instead of the results. A later download still bills them. */
        FLAGGED,
        /**
         * The results are billed. This phase exists only in the journal, so that an in-memory store remembers the batch
         * after a restart.
         */
        BILLED
    }

    /** Records the batch's end. Only the first poll that sees it counts, so the due time is never postponed. */
    BatchProgress ended(BatchStatus.@Nullable End seen, Instant newDue) {
        return seen == null || due != null ? this : new BatchProgress(phase, seen, newDue, order, chunksWritten);
    }

    /** This progress with the id of the file that the results were read from; unchanged for null. */
    BatchProgress withFile(@Nullable String file) {
        BatchStatus.End read = new BatchStatus.End(file, end.lines(), end.succeeded(), end.total());
        return file == null ? this : new BatchProgress(phase, read, due, order, chunksWritten);
    }

    BatchProgress in(Phase changed) {
        return new BatchProgress(changed, end, due, order, chunksWritten);
    }

    BatchProgress written(PackedResults results, int chunks) {
        return new BatchProgress(phase, end, due, results.order(), chunks);
    }

    /**
     * The index of the next chunk to write. A download that lists the results in another order has other chunks, so it
     * starts at 0. The entries that it repeats have the same ids as the earlier ones.
     */
    int nextChunkOf(PackedResults results) {
        return order == results.order() ? chunksWritten : 0;
    }

    /** The batch's total usage; null once any results are billed, since the total would bill them again. */
    @Nullable
    ResponseMetadata billableTotal() {
        return chunksWritten == 0 ? end.total() : null;
    }
}
