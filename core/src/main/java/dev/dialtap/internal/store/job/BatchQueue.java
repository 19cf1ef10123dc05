package dev.dialtap.internal.store.job;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.time.Duration;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Runs batch tasks one at a time, in order, off the application's threads. It holds no thread while tasks wait. */
final class BatchQueue {
    private static final int MAX_TASKS = 10_000;
    private static final Duration STORE_PAUSE = Duration.ofSeconds(1);
    private static final Duration LOG_PAUSE = Duration.ofMillis(20);
    // Far below the limit of the log's queue, so that a batch does not displace other calls' entries.
    private static final int MAX_WAITING_ENTRIES = 2_000;

    /** What is to happen to a task after one step. */
    enum Next {
        DONE,
        /** The task has more results to write. */
        CONTINUE,
        /** The task's batch is missing or leased to another holder, so the task is retried later. */
        LOOK_AGAIN
    }

    private final JobContext context;
    private final Function<BatchTask, Next> step;
    private final Metric waitingEntries;
    private final Deque<BatchTask> ready = new ConcurrentLinkedDeque<>();
    private final Set<BatchTask> all = ConcurrentHashMap.newKeySet();
    private final AtomicReference<State> state = new AtomicReference<>(State.IDLE);

    private enum State {
        IDLE,
        /** A drain is submitted, paused or running. */
        BUSY,
        CLOSED
    }

    /** {@code step} may wait for the store, and throw {@link StoreUnavailableException}. */
    BatchQueue(JobContext context, Function<BatchTask, Next> step) {
        this.context = context;
        this.step = step;
        waitingEntries = context.metric(MetricId.WAITING);
    }

    /**
     * The total size of the tasks' packed results: those in the journal if {@code inJournal}, else those on the heap.
     */
    long bytes(boolean inJournal) {
        return all.stream()
                .filter(task -> task.bytes > 0 && task.slot.isKept() == inJournal)
                .mapToLong(task -> task.bytes)
                .sum();
    }

    boolean isClosed() {
        return state.get() == State.CLOSED;
    }

    /** Queues a task, or returns false if the queue is full. After {@link #close}, the task runs on this thread. */
    boolean add(BatchTask task) {
        if (all.size() >= MAX_TASKS) {
            return false;
        }
        if (state.get() == State.BUSY) {
            task.unload();
        }
        all.add(task);
        enqueue(task);
        if (isClosed()) {
            close();
        }
        return true;
    }

    /** Runs each remaining task without pauses. A task that does not finish stays in the journal for the next start. */
    synchronized void close() {
        state.set(State.CLOSED);
        Set<BatchTask> left = new LinkedHashSet<>(ready);
        left.addAll(all);
        for (BatchTask task : left) {
            try {
                while (run(task) == Next.CONTINUE) {}
            } catch (StoreUnavailableException e) {
                // Stop here, or each further task would also wait for the store's timeout.
                break;
            }
        }
        ready.clear();
        all.removeAll(left);
    }

    private void enqueue(BatchTask task) {
        ready.add(task);
        wake();
    }

    private void wake() {
        if (!ready.isEmpty() && state.compareAndSet(State.IDLE, State.BUSY)) {
            submit();
        }
    }

    private void submit() {
        try {
            context.background().executor().execute(this::drain);
        } catch (RuntimeException rejected) {
            after(STORE_PAUSE, this::submit);
        }
    }

    private void drain() {
        try {
            while (!ready.isEmpty() && !isClosed()) {
                if (waitingEntries.value() > MAX_WAITING_ENTRIES) {
                    after(LOG_PAUSE, this::submit);
                    return;
                }
                runFirst();
            }
        } catch (StoreUnavailableException e) {
            // The store has reported the failure. Retry later: other batches may be on a working Redis node.
            after(STORE_PAUSE, this::submit);
            return;
        }
        state.compareAndSet(State.BUSY, State.IDLE);
        wake();
    }

    private synchronized void runFirst() {
        BatchTask task = isClosed() ? null : ready.poll();
        if (task == null) {
            return;
        }
        try {
            Next next = run(task);
            if (next == Next.CONTINUE) {
                ready.addFirst(task);
            } else if (next == Next.LOOK_AGAIN) {
                task.unload();
                after(
                        JobFetches.PAUSES.get(Math.min(task.misses++, JobFetches.PAUSES.size() - 1)),
                        () -> enqueue(task));
            }
        } catch (StoreUnavailableException e) {
            task.unload();
            ready.add(task);
            throw e;
        }
    }

    private Next run(BatchTask task) {
        Next next;
        try {
            next = step.apply(task);
        } catch (StoreUnavailableException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            // The batch stays pending, so it still ends as a flagged entry.
            context.faults().report("billing a batch", e);
            next = Next.DONE;
        }
        if (next == Next.DONE) {
            task.slot.done();
            all.remove(task);
        }
        return next;
    }

    private void after(Duration pause, Runnable action) {
        if (!isClosed()) {
            context.background().scheduler().after(pause, action);
        }
    }
}
