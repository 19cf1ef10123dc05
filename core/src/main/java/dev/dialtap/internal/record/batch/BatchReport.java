package dev.dialtap.internal.record.batch;

import dev.dialtap.internal.protocol.batch.BatchPath;
import dev.dialtap.internal.protocol.batch.BatchStatus;
import org.jspecify.annotations.Nullable;

/**
 * The status and results that one call to a batch API returned. The component names are part of the journal's format.
 *
 * @param batchId null for a downloaded file that does not name its batch
 * @param file the id of the file that was downloaded, if any
 * @param end null unless the answer was the batch object of an ended batch
 * @param download null unless the response held results
 */
public record BatchReport(
        BatchPath.Action action,
        @Nullable String batchId,
        @Nullable String file,
        BatchStatus.@Nullable End end,
        @Nullable Download download) {

    /**
     * The results in one response.
     *
     * @param answers how many of the lines hold a model's answer
     * @param toItsEnd whether the response was read to its end
     * @param results null if the response was damaged, or its results did not fit in memory
     */
    public record Download(
            long lines,
            long answers,
            boolean toItsEnd,
            @Nullable PackedResults results) {
        /**
         * Whether the download has all of the batch's results, even if the client stopped reading after the last line.
         */
        public boolean isAllOf(BatchStatus.End batch) {
            Long expected = batch.lines();
            boolean hasEveryAnswer = batch.succeeded() != null && batch.succeeded() == answers;
            return results != null && (hasEveryAnswer || (toItsEnd && (expected == null || lines >= expected)));
        }
    }

    /** The id of the batch that the call created, if it did. */
    public @Nullable String createdBatch() {
        return action == BatchPath.Action.CREATE ? batchId : null;
    }

    public @Nullable PackedResults results() {
        return download == null ? null : download.results();
    }

    /** Whether the response held at least one model answer, so that the batch has a cost. */
    public boolean showsSpend() {
        return download != null && download.answers() > 0;
    }
}
