package dev.dialtap.usage;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.StoreUnavailableException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/**
 * Where call trees and jobs are kept. No operation blocks or throws: its future completes within the store's time
 * limit, or fails with a {@link StoreUnavailableException}. Operations on one record take effect in the order made.
 */
interface Store extends AutoCloseable {
    TreeStore trees();

    JobStore jobs();

    boolean isUp();

    /** Whether what it holds outlives the application. */
    boolean isDurable();

    @Override
    void close();

    static <T> T await(CompletableFuture<T> answer) {
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw new StoreUnavailableException("The usage store is unavailable", e.getCause());
        }
    }

    /** The handlers may run on this thread or on one of the store's, and must not block. */
    static <T> void whenDone(CompletableFuture<T> answer, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
        CompletableFuture<?> unused = answer.whenComplete((value, failure) -> {
            if (failure == null) {
                onAnswer.accept(value);
            } else {
                onFailure.accept(
                        failure instanceof CompletionException
                                ? requireNonNullElse(failure.getCause(), failure)
                                : failure);
            }
        });
    }

    /** Whether an operation that failed so may have taken effect all the same. Only one that was sent has a cause. */
    static boolean mayHaveHappened(Throwable failure) {
        return failure.getCause() != null;
    }
}
