package dev.dialtap.internal.util;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Work that may block, so it runs on an executor, on a schedule or on request. Its runs never overlap. */
public final class BackgroundTask {
    private static final int MAX_REQUESTS_SKIPPED = 10;
    private static final Duration REPEAT_PAUSE = Duration.ofMinutes(5);

    private final String activity;
    private final Runnable work;
    private final Background background;
    private final AtomicBoolean submitted = new AtomicBoolean();
    private final AtomicInteger requestsSkipped = new AtomicInteger();
    private final ReentrantLock running = new ReentrantLock();
    private volatile @Nullable Future<?> schedule;
    private volatile long nextRepeatNanos = System.nanoTime();
    private volatile boolean stopped;

    BackgroundTask(String activity, Runnable work, Background background) {
        this.activity = activity;
        this.work = work;
        this.background = background;
    }

    public void start(Duration first, Duration interval) {
        schedule = background.scheduler().every(first, interval, this::submit);
    }

    /** Asks for a run, unless one is waiting or in progress. */
    public void submit() {
        if (!stopped && !running.isLocked() && isDue()) {
            try {
                background.executor().execute(this::runSubmitted);
            } catch (RuntimeException rejected) {
                submitted.set(false);
            } catch (Throwable e) {
                submitted.set(false);
                background.faults().report(activity, e);
            }
        }
    }

    /** Runs the work on this thread, after waiting for any run in progress. */
    public void runNow() {
        running.lock();
        try {
            if (!stopped) {
                background.faults().guard(activity, work);
            }
        } finally {
            running.unlock();
        }
    }

    /** Whether the task was stopped. Long-running work should check this between steps. */
    public boolean isStopped() {
        return stopped;
    }

    /** Prevents further runs. A run in progress continues. */
    public void stop() {
        stopped = true;
        Future<?> started = schedule;
        if (started != null) {
            started.cancel(false);
        }
    }

    /** Stops, and says whether a run in progress ended within the limit. */
    public boolean stopAndAwait(Duration limit) {
        stop();
        try {
            if (!running.tryLock(limit.toNanos(), TimeUnit.NANOSECONDS)) {
                return false;
            }
            running.unlock();
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /**
     * Whether to submit a run. An executor can lose a task, as on an OutOfMemoryError, so a run that never starts is
     * submitted again. That is rate-limited, because each submitted task blocks a server thread while a web module
     * starts.
     */
    private boolean isDue() {
        if (submitted.compareAndSet(false, true)) {
            requestsSkipped.set(0);
            nextRepeatNanos = System.nanoTime();
            return true;
        }
        if (requestsSkipped.incrementAndGet() > MAX_REQUESTS_SKIPPED && System.nanoTime() - nextRepeatNanos >= 0) {
            requestsSkipped.set(0);
            nextRepeatNanos = System.nanoTime() + REPEAT_PAUSE.toNanos();
            return true;
        }
        return false;
    }

    private void runSubmitted() {
        try {
            runNow();
        } finally {
            submitted.set(false);
        }
    }
}
