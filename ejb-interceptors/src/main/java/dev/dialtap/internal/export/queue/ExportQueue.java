package dev.dialtap.internal.export.queue;

import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.settings.LogSettings.PendingLimit;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One destination's queue, and the one task at a time that drains it. Offering never waits for the destination. */
public final class ExportQueue {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    // Under load the task waits between batches: waking it for each entry would cost more than writing the entry.
    private static final Duration BATCH_DELAY = Duration.ofMillis(20);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);
    private static final Duration STALL = Duration.ofSeconds(5);

    private enum Task {
        NONE,
        SUBMITTED,
        RUNNING
    }

    /** Worst last. */
    public enum Health {
        OK,
        STALLED,
        FAILING
    }

    private final String name;
    private final Destination destination;
    private final QueueMetrics counts;
    private final Executor executor;
    private final FaultReporter faults;
    private final InstantSource clock;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition flushRequested = lock.newCondition();
    private final Condition idle = lock.newCondition();
    private final Backlog backlog;
    private Task task = Task.NONE;
    private boolean flushNow;
    private boolean closing;
    private boolean closed;
    private volatile boolean failing;
    private volatile @Nullable Instant busySince;

    public ExportQueue(
            String name,
            Destination destination,
            QueueMetrics counts,
            Executor executor,
            FaultReporter faults,
            InstantSource clock) {
        this.name = name;
        this.destination = destination;
        this.counts = counts;
        this.executor = executor;
        this.faults = faults;
        this.clock = clock;
        backlog = new Backlog(counts, destination.isJournaled());
    }

    /** Queues the entry, or drops it and says false. An urgent one ends the task's wait. */
    public boolean offer(WaitingEntry entry, PendingLimit limit, boolean urgent) {
        boolean admitted;
        int dropped = 1;
        boolean submit = false;
        lock.lock();
        try {
            admitted = backlog.admits(entry, limit);
            if (admitted) {
                dropped = backlog.add(entry, limit);
                submit = wake(urgent || backlog.size() > limit.entries() / 4);
            } else {
                backlog.drop(entry);
            }
        } finally {
            lock.unlock();
        }
        if (dropped > 0) {
            faults.warn(
                    "full " + name,
                    () -> "DialTap is dropping entries for " + name + ", those without usage first: " + limit.entries()
                            + " may wait, the limit of analytics.maxPendingEntries, in at most " + limit.bytes()
                            + " bytes of heap");
        }
        if (submit) {
            submit();
        }
        return admitted;
    }

    public Health health() {
        Instant since = busySince;
        boolean stalled = since != null && since.plus(STALL).isBefore(clock.instant());
        return failing ? Health.FAILING : stalled ? Health.STALLED : Health.OK;
    }

    /** Starts the last drain. Entries that still come afterwards get one attempt each. */
    public void beginClose() {
        locked(() -> {
            closing = true;
            flushRequested.signal();
            if (task != Task.RUNNING) {
                // A stopping container cancels the tasks that it has not begun.
                task = Task.SUBMITTED;
                drainOnOwnThread();
            }
        });
    }

    /** Waits for the last drain until {@link System#nanoTime} reaches the deadline, then gives up what is left. */
    public void awaitClose(long deadlineNanos) {
        locked(() -> {
            while (task != Task.NONE && pause(idle, deadlineNanos - System.nanoTime())) {}
            closed = true;
            giveUp();
            flushRequested.signal();
        });
    }

    /** Whether a task must be submitted. */
    private boolean wake(boolean urgent) {
        if (task == Task.NONE) {
            task = Task.SUBMITTED;
            return true;
        }
        if (urgent && !flushNow) {
            flushNow = true;
            flushRequested.signal();
        }
        return false;
    }

    private void submit() {
        try {
            executor.execute(this::drain);
        } catch (RuntimeException stopping) {
            drainOnOwnThread();
        }
    }

    /** A stopping server refuses tasks while calls still finish, and a stalled destination must not hold those up. */
    private void drainOnOwnThread() {
        Thread thread = new Thread(this::drain, "dialtap-last-drain");
        thread.setDaemon(true);
        thread.start();
    }

    private void drain() {
        boolean ended = false;
        try {
            for (List<WaitingEntry> batch = firstBatch(); !batch.isEmpty(); batch = nextBatch(batch.size())) {
                deliver(batch);
            }
            ended = true;
        } finally {
            if (!ended) {
                // Lets the next entry, or the close, start a new task.
                locked(() -> {
                    task = Task.NONE;
                    idle.signalAll();
                });
            }
        }
    }

    private List<WaitingEntry> firstBatch() {
        lock.lock();
        try {
            if (task != Task.SUBMITTED) {
                return List.of();
            }
            task = Task.RUNNING;
            return batchOrStop();
        } finally {
            lock.unlock();
        }
    }

    private List<WaitingEntry> nextBatch(int lastSize) {
        lock.lock();
        try {
            if (failing && closed) {
                giveUp();
            } else if (failing) {
                long retryAt = System.nanoTime() + RETRY_PAUSE.toNanos();
                while (!closed && pause(flushRequested, retryAt - System.nanoTime())) {}
            } else if (!flushNow && !closing && backlog.size() <= lastSize) {
                pause(flushRequested, BATCH_DELAY.toNanos());
            }
            flushNow = false;
            return batchOrStop();
        } finally {
            lock.unlock();
        }
    }

    private List<WaitingEntry> batchOrStop() {
        List<WaitingEntry> batch = backlog.batch();
        if (batch.isEmpty()) {
            if (closing) {
                releaseDestination();
            }
            task = Task.NONE;
            idle.signalAll();
        }
        return batch;
    }

    private void deliver(List<WaitingEntry> batch) {
        Iterator<WaitingEntry> undelivered = batch.iterator();
        busySince = clock.instant();
        try {
            destination.deliver(batch, () -> locked(() -> backlog.remove(undelivered.next(), true)));
            if (failing) {
                failing = false;
                LOG.info("DialTap writes to " + name + " again");
            }
        } catch (IOException e) {
            failing = true;
            counts.failures().add(1);
            faults.warn(
                    "write " + name,
                    () -> "DialTap cannot write to " + name + "; entries wait and are retried: " + e.getMessage());
        } catch (Throwable e) { // Whatever a sink throws, the queue behind it must move on.
            failing = false;
            if (undelivered.hasNext()) {
                locked(() -> backlog.remove(undelivered.next(), false));
            }
            releaseDestination();
            faults.report("writing to " + name, e);
        } finally {
            busySince = null;
        }
    }

    private void releaseDestination() {
        try {
            destination.release();
        } catch (IOException | RuntimeException e) {
            faults.report("closing " + name, e);
        }
    }

    private void giveUp() {
        Backlog.Abandoned left = backlog.abandonAll();
        if (left.inJournal() > 0) {
            LOG.warning(
                    "DialTap leaves " + left.inJournal() + " entries that " + name
                            + " did not take within analytics.shutdownTimeoutMs in its journal. The next start writes them, without bodies");
        }
        int lost = left.entries() - left.inJournal();
        if (lost > 0) {
            LOG.severe("DialTap lost " + lost + " entries that " + name
                    + " did not take within analytics.shutdownTimeoutMs");
        }
    }

    private void locked(Runnable step) {
        lock.lock();
        try {
            step.run();
        } finally {
            lock.unlock();
        }
    }

    /** Whether time is left. An interrupt is dropped: it would close the file's channel, and the entries come first. */
    @SuppressWarnings("WaitNotInLoop")
    private static boolean pause(Condition condition, long nanos) {
        try {
            return condition.awaitNanos(nanos) > 0;
        } catch (InterruptedException e) {
            return true;
        }
    }
}
