package dev.dialtap.internal.telemetry.metrics;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Counts DialTap's own failures, and logs at most one warning a minute for each kind. */
public final class FaultReporter {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    private static final Duration QUIET = Duration.ofMinutes(1);
    private static final int MAX_WAITING_MESSAGES = 1_000;

    private final Metrics metrics;
    private final InstantSource clock;
    private final ConcurrentMap<String, Instant> lastWarned = new ConcurrentHashMap<>();
    private volatile Executor logging = Runnable::run;

    public FaultReporter(Metrics metrics, InstantSource clock) {
        this.metrics = metrics;
        this.clock = clock;
    }

    /** Reports a failure by class and place only: an exception's message can quote a body or a key. Never throws. */
    public void report(String activity, Throwable cause) {
        try {
            metrics.get(MetricId.FAULTS).add(1);
            warn(activity, () -> {
                StackTraceElement[] frames = cause.getStackTrace();
                String position = frames.length == 0 ? "" : " at " + frames[0];
                return "DialTap failed while " + activity + ": "
                        + cause.getClass().getName() + position;
            });
        } catch (Throwable unreportable) {
            // The heap or the stack is exhausted, or a log handler throws. The caller's recovery must still run.
        }
    }

    /** Runs a step whose failure must not reach the application. */
    public void guard(String activity, Runnable step) {
        try {
            step.run();
        } catch (Throwable e) {
            report(activity, e);
        }
    }

    /**
     * Warns unless this kind was warned of in the last minute. Kinds are kept forever, so they must not hold callers'
     * text.
     */
    public void warn(String kind, Supplier<String> message) {
        Instant now = clock.instant();
        Instant last = lastWarned.putIfAbsent(kind, now);
        if (last == null || (!now.isBefore(last.plus(QUIET)) && lastWarned.replace(kind, last, now))) {
            log(Level.WARNING, message.get());
        }
    }

    /** Logs a message without throttling. */
    public void log(Level level, String message) {
        try {
            logging.execute(() -> LOG.log(level, message));
        } catch (Throwable unreportable) {
            // Too many messages wait, no thread can be started, or a log handler throws. The caller must go on.
        }
    }

    /**
     * Logs further messages on a separate thread. Call this if entries go to a pipe that may also be the console's:
     * once they have filled it, whoever logs a message waits until the pipe is read.
     */
    public void logInBackground() {
        // The thread ends as soon as it is idle, so it needs no shutdown.
        logging = new ThreadPoolExecutor(
                0, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(MAX_WAITING_MESSAGES), task -> {
                    Thread thread = new Thread(task, "dialtap-messages");
                    thread.setDaemon(true);
                    return thread;
                });
    }
}
