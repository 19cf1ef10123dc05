package dev.dialtap.internal.log.journal;

import dev.dialtap.internal.util.IoStep;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A lock for a file, with a timeout. If the disk hangs, as an NFS mount can, the lock's holder hangs with it. Other
 * threads give up, so that the application's calls go on.
 */
final class DiskGate {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    // The timeout is split into several waits, so that one long pause of the JVM does not use it up.
    private static final int PARTS = 8;
    // A write to the page cache takes a few microseconds, which is less than parking and waking a thread.
    private static final int SPINS = 256;

    private final ReentrantLock lock = new ReentrantLock();
    private final long partNanos;
    private volatile boolean hung;

    /** The step did not run, because the lock's holder hangs. */
    static final class HungException extends IOException {
        private static final long serialVersionUID = 1L;

        HungException() {
            super("the disk does not answer");
        }
    }

    DiskGate() {
        this(TIMEOUT);
    }

    DiskGate(Duration timeout) {
        partNanos = timeout.toNanos() / PARTS;
    }

    /** Runs the step under the lock. Throws without running it if the lock's holder hangs. */
    <T> T pass(IoStep<T> step) throws IOException {
        if (!spinForLock() && !awaitLock()) {
            throw new HungException();
        }
        try {
            return step.run();
        } finally {
            if (hung) {
                hung = false;
            }
            lock.unlock();
        }
    }

    private boolean spinForLock() {
        for (int spin = 0; spin < SPINS && lock.isLocked() && !hung; spin++) {
            Thread.onSpinWait();
        }
        return lock.tryLock();
    }

    /**
     * Waits for the lock. An interrupt is meant for the application, so the wait ignores it and restores it afterwards.
     */
    private boolean awaitLock() {
        boolean interrupted = false;
        try {
            for (int part = 0; part < PARTS && !hung; part++) {
                try {
                    if (lock.tryLock(partNanos, TimeUnit.NANOSECONDS)) {
                        return true;
                    }
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            hung = true;
            // The holder may have released the lock just now.
            return lock.tryLock();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
