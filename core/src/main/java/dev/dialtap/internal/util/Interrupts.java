package dev.dialtap.internal.util;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Liberty interrupts each running task of a stopping application once, before DialTap has ended it. That closes a file
 * channel in use, and fails a sink or a job source that waits. The disk, the entry and the job are not at fault.
 */
public final class Interrupts {
    // An exception's causes can form a cycle.
    private static final int MAX_CAUSES = 16;

    private Interrupts() {}

    /**
     * Runs the step, and once more if an interrupt failed it. So the step must open its own channels and be safe to
     * repeat. There is no third attempt, since an application's timeout may interrupt every one. An interrupt flag that
     * this method clears is restored afterwards.
     */
    public static <T> T outlast(IoStep<T> step) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            return step.run();
        } catch (Exception failure) {
            boolean duringStep = Thread.interrupted();
            interrupted |= duringStep;
            if (!duringStep && !wrapsInterrupt(failure)) {
                throw failure;
            }
            return step.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** An application's code often turns an interrupt into an exception of its own, without restoring the flag. */
    private static boolean wrapsInterrupt(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .anyMatch(cause -> cause instanceof InterruptedException
                        || (cause instanceof InterruptedIOException && !(cause instanceof SocketTimeoutException)));
    }
}
