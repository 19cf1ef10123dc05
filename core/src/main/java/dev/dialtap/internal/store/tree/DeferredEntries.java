package dev.dialtap.internal.store.tree;

import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.util.InFlightSet;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * The entries that wait for children or for the store. Each leaves exactly once: to the log, or to the store as a job.
 */
public final class DeferredEntries {
    private final Executor executor;
    private final StoreLimits limits;
    private final FaultReporter faults;
    private final Metrics metrics;
    private final InFlightSet<Held> all = new InFlightSet<>();
    private final AtomicLong bodyBytes = new AtomicLong();
    private volatile boolean flushRequested;

    private enum State {
        /** If the entry is written in this state, it is marked as partial. */
        WAITING,
        /** The journal has the entry as a job, so a shutdown can leave the entry to the journal. */
        JOURNALED,
        ROLLED_UP,
        RELEASED
    }

    public DeferredEntries(Executor executor, StoreLimits limits, Metrics metrics, FaultReporter faults) {
        this.executor = executor;
        this.limits = limits;
        this.faults = faults;
        this.metrics = metrics;
    }

    /** Holds an entry. Past the byte limit only its bodies are dropped, since an exact bill matters more. */
    public Held hold(CallRecord entry, Consumer<CallRecord> export) {
        long size = entry.bodies().size();
        long before = bodyBytes.getAndAdd(size);
        boolean fits = size == 0 || before < limits.deferredBodyBytes();
        if (!fits) {
            bodyBytes.addAndGet(-size);
        }
        Held held = new Held(
                fits ? entry : entry.withBodies(Bodies.Omitted.BUDGET), all.size() < limits.deferredEntries(), export);
        metrics.get(MetricId.DEFERRED).add(1);
        all.add(held);
        return held;
    }

    /**
     * Ends all waiting, allows the timeout for the store's last answers, and writes the remaining entries as partial.
     */
    public void close(Duration timeout) {
        flushRequested = true;
        all.awaitNone(timeout).forEach(Held::releaseAtClose);
    }

    /** One entry that is held back. */
    public final class Held {
        private final long size;
        private final boolean hasRoom;
        private final Consumer<CallRecord> export;
        private final AtomicReference<State> state = new AtomicReference<>(State.WAITING);
        private volatile CallRecord entry;

        private Held(CallRecord entry, boolean hasRoom, Consumer<CallRecord> export) {
            this.export = export;
            this.entry = entry;
            this.hasRoom = hasRoom;
            size = entry.bodies().size();
        }

        public CallRecord entry() {
            return entry;
        }

        public void replace(CallRecord changed) {
            entry = changed;
            state.compareAndSet(State.JOURNALED, State.WAITING);
        }

        /** Whether the entry may go on waiting. If not, it gets at most one more store operation. */
        boolean mayWait() {
            return hasRoom && !flushRequested;
        }

        /** Writes the entry on the executor, because the log and its sinks must not run on a timer or I/O thread. */
        void write(CallRecord finished) {
            entry = finished;
            state.compareAndSet(State.WAITING, State.ROLLED_UP);
            submit();
        }

        /** Runs a step towards writing the entry. If the step throws, the entry is still written, as partial. */
        public void guard(Runnable step) {
            try {
                step.run();
            } catch (RuntimeException | Error e) {
                faults.report("finishing a deferred entry", e);
                submit();
            }
        }

        /** {@link Store#whenDone} with both handlers under {@link #guard}. */
        public <T> void whenDone(CompletableFuture<T> answer, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
            Store.whenDone(
                    answer,
                    faults,
                    value -> guard(() -> onAnswer.accept(value)),
                    failure -> guard(() -> onFailure.accept(failure)));
        }

        private void submit() {
            try {
                executor.execute(this::writeNow);
            } catch (RuntimeException | Error rejected) {
                writeNow();
            }
        }

        /** Releases an entry that the store or the journal has taken over as a job. */
        public void handOver() {
            if (state.getAndSet(State.RELEASED) != State.RELEASED) {
                metrics.get(MetricId.JOBS_STORED).add(1);
                release();
            }
        }

        public void journaled() {
            state.compareAndSet(State.WAITING, State.JOURNALED);
        }

        private void releaseAtClose() {
            if (state.get() == State.JOURNALED) {
                handOver();
            } else {
                writeNow();
            }
        }

        private void writeNow() {
            State before = state.getAndSet(State.RELEASED);
            if (before == State.RELEASED) {
                return;
            }
            try {
                export.accept(before == State.ROLLED_UP ? entry : Rollup.PARTIAL.addTo(entry));
            } catch (RuntimeException e) {
                metrics.get(MetricId.DROPPED).add(1);
                faults.report("passing on a deferred entry", e);
            } finally {
                release();
            }
        }

        private void release() {
            bodyBytes.addAndGet(-size);
            metrics.get(MetricId.DEFERRED).add(-1);
            all.remove(this);
        }
    }
}
