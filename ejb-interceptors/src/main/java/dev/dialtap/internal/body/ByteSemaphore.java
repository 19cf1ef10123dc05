package dev.dialtap.internal.body;

import dev.dialtap.internal.metrics.Metric;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A semaphore of bytes that never makes a thread wait. It counts in a long, since a share of a large heap overflows
 * the int of {@link java.util.concurrent.Semaphore}. Each caller brings its limit, because web modules have their own
 * settings but one heap.
 */
public final class ByteSemaphore {
    private final AtomicLong held = new AtomicLong();
    private final Metric gauge;

    public ByteSemaphore(Metric gauge) {
        this.gauge = gauge;
    }

    /** Succeeds, whatever the size, while less than the limit is held. A limit of 0 is none. */
    public boolean tryAcquire(long bytes, long limit) {
        long before;
        do {
            before = held.get();
            if (limit > 0 && before >= limit) {
                return false;
            }
        } while (!held.compareAndSet(before, before + bytes));
        gauge.add(bytes);
        return true;
    }

    public void release(long bytes) {
        held.addAndGet(-bytes);
        gauge.add(-bytes);
    }

    public long held() {
        return held.get();
    }
}
