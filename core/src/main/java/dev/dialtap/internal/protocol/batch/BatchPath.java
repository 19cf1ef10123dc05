package dev.dialtap.internal.protocol.batch;

import dev.dialtap.internal.protocol.Route;
import org.jspecify.annotations.Nullable;

/**
 * What a request's method and path ask of a batch API.
 *
 * @param name for {@code CREATE}, the model if the path names one; otherwise the batch's or the file's id
 */
public record BatchPath(Action action, @Nullable String name, Route.Proof proof) {
    public enum Action {
        CREATE,
        /** Reads or cancels a batch. The answer is its batch object. */
        POLL,
        /** Downloads results by their batch's id. */
        RESULTS,
        /** Downloads a file, which may hold a batch's results. */
        FILE;

        public boolean isDownload() {
            return this == RESULTS || this == FILE;
        }
    }
}
