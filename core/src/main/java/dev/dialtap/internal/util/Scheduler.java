package dev.dialtap.internal.util;

import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One timer thread for short tasks, started on first use. The JDK's shared one would outlive the application. */
public final class Scheduler implements AutoCloseable {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(5);

    private final ScheduledThreadPoolExecutor thread;
    private final FaultReporter faults;

    public Scheduler(String name, FaultReporter faults) {
        this.faults = faults;
        thread = new ScheduledThreadPoolExecutor(1, task -> daemon(name, task), new ThreadPoolExecutor.DiscardPolicy());
        thread.setRemoveOnCancelPolicy(true);
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Tasks with the same delay run in the order given. */
    public void after(Duration delay, Runnable task) {
        Future<?> unused = cancellable(delay, task);
    }

    public Future<?> cancellable(Duration delay, Runnable task) {
        return thread.schedule(guarded(task), delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    public Future<?> every(Duration first, Duration pause, Runnable task) {
        return thread.scheduleWithFixedDelay(
                guarded(task), first.toMillis(), Math.max(1, pause.toMillis()), TimeUnit.MILLISECONDS);
    }

    /** Runs the tasks that are due, drops the others and ends the thread. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            if (!thread.awaitTermination(LONGEST_STOP.toMillis(), TimeUnit.MILLISECONDS)) {
                faults.warn("timer", () -> "One of DialTap's timer threads is slow to stop");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Runnable guarded(Runnable task) {
        return () -> faults.guard("running a timer task", task);
    }

    private static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
