package dev.dialtap.internal.store;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where call trees and jobs are kept. No operation blocks or throws: its future completes within the store's time
 * limit, or fails with a {@link StoreUnavailableException}. Operations on one record take effect in the order made.
 */
public interface Store extends AutoCloseable {
    TreeStore trees();

    /** The jobs of a namespace; for null, the jobs without one. The in-memory store has no namespaces. */
    JobStore jobs(@Nullable String namespace);

    boolean isUp();

    /** Whether some records can be reached, as on a cluster that has lost a node. */
    default boolean isPartlyUp() {
        return isUp();
    }

    /** Whether the store's records outlive the application. */
    boolean isDurable();

    /** Runs the task, which must not block, whenever the store may have lost its last writes, as in a failover. */
    default void onReconnect(Runnable task) {}

    @Override
    void close();

    static <T> T await(CompletableFuture<T> answer) {
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw new StoreUnavailableException("The usage store is unavailable", e.getCause());
        }
    }

    /**
     * Passes the future's result to one of the handlers, which must not block, since they may run on a store thread.
     * Exceptions from the handlers, and failures that did not come from the store, are reported.
     */
    static <T> void whenDone(
            CompletableFuture<T> answer, FaultReporter faults, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
        String activity = "handling an answer of the usage store";
        CompletableFuture<?> unused = answer.whenComplete((value, failure) -> faults.guard(activity, () -> {
            if (failure == null) {
                onAnswer.accept(value);
                return;
            }
            Throwable cause = unwrap(failure);
            if (!(cause instanceof StoreUnavailableException)) {
                faults.report(activity, cause);
            }
            onFailure.accept(cause);
        }));
    }

    /** The failure itself, without the wrapper that a dependent future puts around it. */
    static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
    }

    /** Whether a failed operation may still have taken effect, because it was sent. Only such a failure has a cause. */
    static boolean mayHaveHappened(Throwable failure) {
        return failure.getCause() != null;
    }
}
