package dev.dialtap.internal.log.queue;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.settings.LogSettings.PendingLimit;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.logging.Level;

/** One destination's queue, and the one task at a time that drains it. Offering never waits for the destination. */
public final class ExportQueue {
    private static final Duration ROOM_POLL = Duration.ofMillis(20);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);
    private static final Duration STALL = Duration.ofSeconds(5);

    /** For entries whose number is already limited elsewhere, such as by the journal's size. */
    public static final PendingLimit NO_LIMIT = new PendingLimit(Integer.MAX_VALUE, Long.MAX_VALUE);

    private enum Task {
        NONE,
        SUBMITTED,
        RUNNING
    }

    private enum Phase {
        OPEN,
        /** The last drain is running, without pauses between batches. */
        DRAINING,
        /** The shutdown timeout has passed. Each entry that still arrives gets one attempt. */
        CLOSED
    }

    /** Ordered from best to worst. */
    public enum Health {
        OK,
        STALLED,
        FAILING
    }

    private final String name;
    private final Destination destination;
    private final Predicate<CallRecord> overflow;
    private final QueueMetrics counts;
    private final Executor executor;
    private final FaultReporter faults;
    private final InstantSource clock;

    // All guarded by this. Unlike a ReentrantLock, a monitor cannot be left locked by a stack overflow.
    private final Backlog backlog;
    private Task task = Task.NONE;
    private Instant submittedAt = Instant.MIN;
    private boolean flushNow;
    private Phase phase = Phase.OPEN;
    private volatile boolean failing;
    // When the queue last made progress: an entry was removed, or was added while the queue was empty.
    private volatile Instant movedAt = Instant.MIN;

    /** {@code overflow} is offered each bill that the queue has no room for, and returns whether it took it. */
    public ExportQueue(
            String name,
            Destination destination,
            Predicate<CallRecord> overflow,
            QueueMetrics counts,
            Executor executor,
            Monitoring monitoring) {
        this.name = name;
        this.destination = destination;
        this.overflow = overflow;
        this.counts = counts;
        this.executor = executor;
        faults = monitoring.faults();
        clock = monitoring.clock();
        backlog = new Backlog(counts, destination.isJournaled());
    }

    /**
     * Queues the entry. Returns false if it was dropped, or kept only as a bill without its content. An urgent entry
     * ends the writer's pause.
     */
    public boolean offer(WaitingEntry entry, PendingLimit limit, boolean urgent) {
        // If the queue is stalled and the journal lacks this bill, a crash would lose it, so write it to the overflow
        // file.
        boolean unsafe = entry.journal().isActive() && !entry.journal().hasBill() && health() != Health.OK;
        if (!(unsafe && moveToOverflow(entry))) {
            if (enqueue(entry, limit, urgent)) {
                return true;
            }
            if (!moveToOverflow(entry) && !enqueueAsJournaled(entry)) {
                backlog.drop(entry);
                warnOfDrops(limit);
                return false;
            }
        }
        entry.release();
        return false;
    }

    /**
     * Waits until the queue is under a quarter full, so that bills from the overflow do not crowd out new calls.
     * Returns false if the queue is stalled, failing or closing.
     */
    public synchronized boolean awaitSpareRoom(PendingLimit limit) {
        while (phase == Phase.OPEN && health() == Health.OK) {
            if (backlog.isLight(limit)) {
                return true;
            }
            pauseUntil(System.nanoTime() + ROOM_POLL.toNanos());
        }
        return false;
    }

    public synchronized Health health() {
        return failing ? Health.FAILING : backlog.size() > 0 && isOverdue(movedAt) ? Health.STALLED : Health.OK;
    }

    /** Starts a writer task if entries wait and the last task died or never ran. A timer calls this. */
    public void revive() {
        synchronized (this) {
            if (backlog.size() == 0 || task == Task.RUNNING || (task == Task.SUBMITTED && !isOverdue(submittedAt))) {
                return;
            }
            submittedAt = clock.instant();
            task = Task.SUBMITTED;
        }
        submit();
    }

    /** Starts the last drain. */
    public synchronized void beginClose() {
        phase = phase == Phase.OPEN ? Phase.DRAINING : phase;
        notifyAll();
        if (task != Task.RUNNING) {
            // A stopping container cancels the tasks that it has not begun.
            task = Task.SUBMITTED;
            drainOnOwnThread();
        }
    }

    /** Waits for the last drain until {@link System#nanoTime} reaches the deadline, then abandons what is left. */
    public synchronized void awaitClose(long deadlineNanos) {
        while (task != Task.NONE && pauseUntil(deadlineNanos)) {}
        phase = Phase.CLOSED;
        abandonBacklog();
        notifyAll();
    }

    private boolean enqueue(WaitingEntry entry, PendingLimit limit, boolean urgent) {
        List<WaitingEntry> displaced;
        boolean submit;
        synchronized (this) {
            if (!backlog.admits(entry, limit)) {
                return false;
            }
            if (backlog.size() == 0) {
                movedAt = clock.instant();
            }
            displaced = backlog.add(entry, limit);
            submit = wake(urgent || backlog.size() >= Destination.MAX_BATCH || !backlog.isLight(limit));
        }
        if (submit) {
            submit();
        }
        if (!displaced.isEmpty()) {
            // Outside the monitor, since dropping an entry writes to the journal's disk.
            displaced.forEach(backlog::drop);
            warnOfDrops(limit);
        }
        return true;
    }

    private boolean moveToOverflow(WaitingEntry entry) {
        if (entry.rank() != WaitingEntry.Rank.BILLED || !overflow.test(entry.record())) {
            return false;
        }
        entry.journal().done();
        return true;
    }

    /**
     * Queues a journaled bill beyond the limit, for when the overflow file cannot take it, as on a full disk. The
     * preallocated journal still works then, and its size limits the number of such bills.
     */
    private boolean enqueueAsJournaled(WaitingEntry entry) {
        return destination.isJournaled()
                && entry.rank() == WaitingEntry.Rank.BILLED
                && entry.journal().hasBill()
                && enqueue(entry.asJournaled(), NO_LIMIT, true);
    }

    private void warnOfDrops(PendingLimit limit) {
        faults.warn(
                "full " + name,
                () -> "DialTap is dropping entries for " + name + ", those without usage first: " + limit.entries()
                        + " may wait, the limit of analytics.maxPendingEntries, in at most " + limit.bytes()
                        + " bytes of heap");
    }

    /** Wakes the writer. Returns true if the caller must submit a new writer task. */
    private synchronized boolean wake(boolean urgent) {
        if (task == Task.NONE) {
            submittedAt = clock.instant();
            task = Task.SUBMITTED;
            return true;
        }
        if (urgent && !flushNow) {
            flushNow = true;
            notifyAll();
        }
        return false;
    }

    private void submit() {
        try {
            try {
                executor.execute(this::drain);
            } catch (RuntimeException stopping) {
                drainOnOwnThread();
            }
        } catch (Throwable e) {
            // The entry stays queued. The next entry or the timer submits a task again.
            synchronized (this) {
                task = task == Task.SUBMITTED ? Task.NONE : task;
            }
            faults.report("starting the writer of " + name, e);
        }
    }

    /** Drains on a new thread: a stopping server rejects tasks, and calls must not wait for the destination. */
    private void drainOnOwnThread() {
        Thread thread = new Thread(this::drain, "dialtap-last-drain");
        thread.setDaemon(true);
        thread.start();
    }

    private void drain() {
        synchronized (this) {
            if (task != Task.SUBMITTED) {
                return;
            }
            task = Task.RUNNING;
        }
        try {
            for (List<WaitingEntry> batch = batchOrStop(); !batch.isEmpty(); batch = nextBatch(batch.size())) {
                deliver(batch);
            }
        } catch (Throwable e) {
            // Lets the next entry, the timer or the close start a new task.
            synchronized (this) {
                task = Task.NONE;
                notifyAll();
            }
            faults.report("writing to " + name, e);
        }
    }

    private synchronized List<WaitingEntry> nextBatch(int lastSize) {
        if (failing && phase == Phase.CLOSED) {
            abandonBacklog();
        } else if (failing) {
            long retryAt = System.nanoTime() + RETRY_PAUSE.toNanos();
            while (phase != Phase.CLOSED && pauseUntil(retryAt)) {}
        } else if (!flushNow && phase == Phase.OPEN && backlog.size() <= lastSize) {
            pauseUntil(System.nanoTime() + destination.batchDelay().toNanos());
        }
        flushNow = false;
        return batchOrStop();
    }

    private synchronized List<WaitingEntry> batchOrStop() {
        List<WaitingEntry> batch = backlog.batch();
        if (batch.isEmpty()) {
            if (phase != Phase.OPEN) {
                releaseDestination();
            }
            task = Task.NONE;
            notifyAll();
        }
        return batch;
    }

    private void deliver(List<WaitingEntry> batch) {
        Iterator<WaitingEntry> undelivered = batch.iterator();
        // Liberty interrupts a stopping application's tasks, and the last entries must still be written.
        Thread.interrupted();
        try {
            destination.deliver(batch, () -> remove(undelivered.next(), true));
            if (failing) {
                failing = false;
                faults.log(Level.INFO, "DialTap writes to " + name + " again");
            }
        } catch (IOException e) {
            failing = true;
            counts.failures().add(1);
            faults.warn(
                    "write " + name,
                    () -> "DialTap cannot write to " + name + "; entries wait and are retried: " + e.getMessage());
        } catch (Throwable e) {
            releaseDestination();
            failing = undelivered.hasNext() && retryOrDrop(undelivered.next(), e);
            faults.report(
                    "writing to " + name,
                    e instanceof EntryRejectedException ? requireNonNullElse(e.getCause(), e) : e);
        }
    }

    /**
     * Returns true to retry the entry. The log first retries without bodies, and never drops an entry for lack of heap.
     */
    private boolean retryOrDrop(WaitingEntry entry, Throwable failure) {
        boolean mayPassLater =
                destination.isJournaled() && (entry.shedBodies() || failure.getCause() instanceof OutOfMemoryError);
        if (mayPassLater || !(failure instanceof EntryRejectedException)) {
            counts.failures().add(1);
            return true;
        }
        remove(entry, false);
        return false;
    }

    private void remove(WaitingEntry entry, boolean written) {
        if (written && destination.isJournaled()) {
            // Outside the monitor, so that calls can queue entries while the writer waits for the journal's disk.
            entry.journal().done();
        }
        synchronized (this) {
            backlog.remove(entry, written);
            movedAt = clock.instant();
        }
    }

    private void releaseDestination() {
        try {
            destination.release();
        } catch (Throwable e) {
            faults.report("closing " + name, e);
        }
    }

    private void abandonBacklog() {
        Backlog.Abandoned left = backlog.abandonAll(this::moveToOverflow);
        if (left.inJournal() > 0) {
            faults.log(
                    Level.WARNING,
                    "DialTap leaves " + left.inJournal() + " entries that " + name
                            + " did not take within analytics.shutdownTimeoutMs in its journal. The next start writes them, without bodies");
        }
        int lost = left.entries() - left.inJournal();
        if (lost > 0) {
            faults.log(
                    Level.SEVERE,
                    "DialTap lost " + lost + " entries that " + name
                            + " did not take within analytics.shutdownTimeoutMs");
        }
    }

    private boolean isOverdue(Instant since) {
        return since.plus(STALL).isBefore(clock.instant());
    }

    /**
     * Waits until notified or the deadline, and returns whether time is left. It swallows interrupts, like
     * {@link #deliver}.
     */
    private synchronized boolean pauseUntil(long deadlineNanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        } catch (InterruptedException e) {
            return true;
        }
        return deadlineNanos - System.nanoTime() > 0;
    }
}
