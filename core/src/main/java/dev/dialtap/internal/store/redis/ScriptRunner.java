package dev.dialtap.internal.store.redis;

import static java.util.Objects.requireNonNull;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.store.StoreFailures;
import dev.dialtap.internal.store.StoredRecord;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.util.Scheduler;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs Lua scripts on one Redis or a cluster, each with a timeout and at most once. After a timeout, operations for
 * that primary fail at once until Lettuce has reconnected, so an outage makes a caller wait once at most.
 *
 * <p>Only this class's own thread calls Lettuce. That keeps operations in order. It also keeps Netty's thread locals,
 * which would pin the application's class loader, off the server's threads.
 */
final class ScriptRunner implements AutoCloseable {
    // How long operations wait for the first connection. Loading Netty takes seconds on a busy machine.
    private static final Duration MAX_START = Duration.ofSeconds(30);
    private static final Duration POLL_PAUSE = Duration.ofMillis(100);
    private static final Duration CONNECT_PAUSE = Duration.ofMillis(500);
    private static final int MAX_IN_FLIGHT = 20_000;

    private enum State {
        /** The first attempt to connect is running, and operations queue behind it. */
        STARTING,
        /** No attempt has succeeded yet, and operations fail at once. */
        UNREACHABLE,
        /** Lettuce has connected once, and reconnects by itself. */
        RUNNING,
        CLOSED
    }

    private final RedisAddress address;
    private final Scheduler timer;
    private final StoreFailures failures;
    private final Runnable onConnect;
    private final Scheduler thread;
    private final Future<?> polling;
    private final Semaphore room = new Semaphore(MAX_IN_FLIGHT);
    private final AtomicReference<State> state = new AtomicReference<>(State.STARTING);
    // The connections for which onConnect has run since they last opened.
    private final Set<Object> announced = ConcurrentHashMap.newKeySet();
    private volatile Primaries.Reach reach = Primaries.Reach.NONE;
    private volatile String lastFailure = "Redis is not connected";

    // Used only on this class's own thread.
    private @Nullable LettuceClient client;
    private @Nullable Primaries primaries;
    private long nextConnectNanos = System.nanoTime();

    /** {@code onConnect} runs for each new connection to a primary, which may lack earlier writes. */
    ScriptRunner(
            RedisAddress address, Scheduler timer, StoreFailures failures, FaultReporter faults, Runnable onConnect) {
        this.address = address;
        this.timer = timer;
        this.failures = failures;
        this.onConnect = onConnect;
        thread = new Scheduler("dialtap-redis", faults);
        polling = thread.every(Duration.ZERO, POLL_PAUSE, this::poll);
    }

    /** Runs the script without blocking. The future completes or fails as {@link Store} describes. */
    CompletableFuture<List<StoredRecord>> run(ScriptCall call) {
        State now = requireNonNull(state.get());
        if (now == State.UNREACHABLE || now == State.CLOSED) {
            return CompletableFuture.failedFuture(failure(lastFailure, null));
        }
        if (!room.tryAcquire()) {
            return CompletableFuture.failedFuture(failure("too many operations are waiting for Redis", null));
        }
        CompletableFuture<List<byte[]>> reply = new CompletableFuture<>();
        Runnable timeOut = () -> reply.completeExceptionally(new TimeoutException());
        Future<?> alarm = timer.cancellable(
                now == State.STARTING ? MAX_START.plus(address.timeout()) : address.timeout(), timeOut);
        thread.after(Duration.ZERO, () -> {
            if (now == State.STARTING) {
                timer.after(address.timeout(), timeOut);
            }
            send(call, reply);
        });
        if (state.get() == State.CLOSED) {
            reply.completeExceptionally(new CancellationException());
        }
        return reply.handle((answer, cause) -> {
            alarm.cancel(false);
            room.release();
            if (cause != null) {
                throw cause instanceof StoreUnavailableException unsent ? unsent : failedInFlight(call, cause);
            }
            return answer.stream().map(StoredRecord::new).toList();
        });
    }

    /** Whether every key can be reached. */
    boolean isUp() {
        Primaries.Reach now = reach;
        return now.coversAllKeys() && now.connections().stream().allMatch(StatefulRedisConnection::isOpen);
    }

    /** Whether some keys can be reached. */
    boolean isPartlyUp() {
        return reach.connections().stream().anyMatch(StatefulRedisConnection::isOpen);
    }

    @Override
    public void close() {
        if (state.getAndSet(State.CLOSED) != State.CLOSED) {
            polling.cancel(true);
            thread.after(Duration.ZERO, () -> {
                if (client != null) {
                    client.close();
                }
            });
            thread.close();
        }
    }

    /**
     * Sends the whole script each time, because a resend after NOSCRIPT would let later operations overtake this one.
     */
    private void send(ScriptCall call, CompletableFuture<List<byte[]>> reply) {
        if (reply.isDone()) {
            return;
        }
        if (primaries == null || primaries.connectionFor(call.firstKey()).isEmpty()) {
            reply.completeExceptionally(failure(lastFailure, null));
            return;
        }
        try {
            CompletionStage<?> unused = primaries
                    .scripts()
                    .<List<byte[]>>eval(call.script(), ScriptOutputType.MULTI, call.keys(), call.arguments())
                    .handle((answer, cause) ->
                            cause == null ? reply.complete(answer) : reply.completeExceptionally(cause));
        } catch (RuntimeException e) {
            reply.completeExceptionally(e);
        }
    }

    /** Handles a failure after sending. A timeout or READONLY reply may mean a failover, so it reconnects. */
    private StoreUnavailableException failedInFlight(ScriptCall call, Throwable cause) {
        boolean timedOut = cause instanceof TimeoutException;
        String reason = timedOut
                ? "Redis did not answer within " + address.timeout().toMillis() + " ms"
                : RedisErrors.describe(cause);
        if (timedOut || RedisErrors.isReadOnly(cause)) {
            lastFailure = reason;
            thread.after(Duration.ZERO, () -> {
                if (primaries != null) {
                    primaries.connectionFor(call.firstKey()).ifPresent(LettuceClient::reconnect);
                }
            });
        }
        return failure(reason, cause);
    }

    /** An operation that the application's stop cuts short is not counted as a failure of Redis. */
    private StoreUnavailableException failure(String reason, @Nullable Throwable cause) {
        return state.get() == State.CLOSED
                ? new StoreUnavailableException("The usage store is closed", cause)
                : failures.count(reason, cause);
    }

    private void poll() {
        if (primaries == null && System.nanoTime() - nextConnectNanos >= 0) {
            connect();
        }
        if (primaries != null) {
            Primaries.Reach now = primaries.poll();
            reach = now;
            announced.retainAll(now.connections());
            if (announced.addAll(now.connections())) {
                onConnect.run();
            }
        }
    }

    private void connect() {
        try {
            if (client == null) {
                client = new LettuceClient(address, this::connectFailed, announced::remove);
            }
            primaries = client.connect();
            state.updateAndGet(before -> before == State.CLOSED ? before : State.RUNNING);
        } catch (RuntimeException e) {
            nextConnectNanos = System.nanoTime() + CONNECT_PAUSE.toNanos();
            state.compareAndSet(State.STARTING, State.UNREACHABLE);
            connectFailed(e);
        }
    }

    private void connectFailed(Throwable cause) {
        String reason = RedisErrors.describe(cause);
        lastFailure = reason;
        if (state.get() != State.CLOSED) {
            failures.count(reason, null);
        }
    }
}
