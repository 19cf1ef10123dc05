package dev.dialtap.internal.call.outbound;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.call.ThreadContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The future of a {@code java.net.http} exchange. Its stages run in the request's thread context, since a tool loop
 * sends its next request from a stage. They stop doing so once another caller attaches a stage, as when callers queue
 * behind one future.
 */
final class ResponseFuture<T> extends CompletableFuture<T> {
    private final CompletableFuture<?> exchange;
    private final ThreadContext origin;
    private final AtomicBoolean shared;

    private ResponseFuture(CompletableFuture<?> exchange, ThreadContext origin, AtomicBoolean shared) {
        this.exchange = exchange;
        this.origin = origin;
        this.shared = shared;
    }

    static <T> CompletableFuture<T> of(CompletableFuture<T> exchange, OutboundCall call) {
        ThreadContext origin = (ThreadContext) call.origin();
        ResponseFuture<T> result = new ResponseFuture<>(exchange, origin, new AtomicBoolean());
        CompletableFuture<?> unused = exchange.whenComplete((value, failure) -> {
            if (failure != null) {
                call.failed(failure);
            }
            try (OutboundCalls.Scope entered = origin.until(result.shared::get).enter()) {
                if (failure == null) {
                    result.complete(value);
                } else {
                    result.completeExceptionally(failure);
                }
            }
        });
        return result;
    }

    /** {@code CompletableFuture} calls this for each new stage, on the thread that attaches the stage. */
    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        if (!origin.isSameAs(ThreadContext.current())) {
            shared.set(true);
        }
        return new ResponseFuture<>(exchange, origin, shared);
    }

    /** As with the JDK's own future, cancelling any stage cancels the exchange, even while its body is read. */
    @Override
    public boolean cancel(boolean mayInterrupt) {
        boolean open = !isDone();
        boolean cancelled = super.cancel(mayInterrupt);
        if (open) {
            (exchange.isDone() ? exchange.newIncompleteFuture() : exchange).cancel(mayInterrupt);
        }
        return cancelled;
    }
}
