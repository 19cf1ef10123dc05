package dev.dialtap.internal.protocol.batch;

import dev.dialtap.internal.protocol.ResponseMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A batch's state, from the batch object that the vendor returns when a batch is created, polled or cancelled.
 *
 * @param end null while the batch runs
 */
public record BatchStatus(String id, @Nullable End end) {
    /**
     * What is known of a batch that has ended. Each component is null if not stated, and its name is part of the stored
     * format.
     *
     * @param file the id of the file that holds the results
     * @param lines how many lines the results have
     * @param succeeded how many requests a model answered
     * @param total the model and the summed usage of all results
     */
    public record End(
            @Nullable String file,
            @Nullable Long lines,
            @Nullable Long succeeded,
            @Nullable ResponseMetadata total) {
        public static final End UNKNOWN = new End(null, null, null, null);

        public boolean hasNoSpend() {
            return succeeded != null && succeeded == 0 && total == null;
        }
    }
}
