package dev.dialtap.internal.store;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps one record for each call tree. Every operation is atomic and idempotent. Only {@link #issue} creates a record,
 * and no write shortens its time to live. See {@link Store} for how operations end.
 */
public interface TreeStore {
    /** The result of presenting a key. */
    sealed interface Admission {}

    /** The key is live. The child reports to these ancestors and inherits this context. */
    record Admitted(List<String> ancestors, StoredRecord parentContext) implements Admission {}

    enum Rejected implements Admission {
        DEAD_KEY,
        TREE_FULL
    }

    /** The reports of a call's descendants in order of arrival. {@code complete} is false if some may be missing. */
    record Reports(List<StoredRecord> records, boolean complete) {}

    /** Makes a key live, and starts collecting reports for the given calls. */
    CompletableFuture<?> issue(CallKey key, Admitted admitted, List<String> collectors, Duration ttl);

    /** Checks a key and, in the same step, counts the call as open under all its ancestors. */
    CompletableFuture<Admission> join(CallKey key, String call, Duration ttl);

    /** Counts a call as open under its ancestors. Unlike {@link #join} it checks no key, since the parent is in this process. */
    CompletableFuture<?> enter(TreePosition position, Duration ttl);

    /** Ends a call and its key, and gives its report, unless that is empty, to its ancestors. */
    CompletableFuture<?> end(TreePosition position, StoredRecord report, Duration ttl);

    /** Ends a call's key and returns its descendants' reports. Empty while one is open, unless {@code waitIsOver}. */
    CompletableFuture<Optional<Reports>> collect(TreePosition position, boolean waitIsOver);

    /** Stops collecting reports for a call. The tree's record is deleted once no call collects any. */
    CompletableFuture<?> leave(TreePosition position);

    CompletableFuture<?> keep(TreePosition position, Duration ttl);
}
