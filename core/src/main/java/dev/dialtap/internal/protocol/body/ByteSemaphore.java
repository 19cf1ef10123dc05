package dev.dialtap.internal.protocol.body;

import dev.dialtap.internal.telemetry.metrics.Metric;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A non-blocking semaphore whose permits are bytes. It counts in a long, since a share of a large heap overflows the
 * int of {@link java.util.concurrent.Semaphore}. Callers pass in their own limit, because web modules have their own
 * settings but one heap.
 */
public final class ByteSemaphore {
    private final AtomicLong held = new AtomicLong();
    private final Metric gauge;
    private final HeapGuard heap;

    public ByteSemaphore(Metric gauge, HeapGuard heap) {
        this.gauge = gauge;
        this.heap = heap;
    }

    /** Acquires any number of bytes while less than the limit is held. With limit 0, only the heap guard refuses. */
    public boolean tryAcquire(long bytes, long limit) {
        if (limit > 0) {
            long before;
            do {
                before = held.get();
                if (before >= limit) {
                    return false;
                }
            } while (!held.compareAndSet(before, before + bytes));
            heap.add(bytes);
        } else if (heap.tryHold(bytes)) {
            held.addAndGet(bytes);
        } else {
            return false;
        }
        gauge.add(bytes);
        return true;
    }

    public void release(long bytes) {
        held.addAndGet(-bytes);
        heap.add(-bytes);
        gauge.add(-bytes);
    }

    public long held() {
        return held.get();
    }
}
