package dev.dialtap.internal.protocol.body;

/** One call's share of the bytes that calls in flight may hold. Not thread-safe. */
public final class BudgetShare {
    // Permits are taken in steps, so that a stream does not touch the shared semaphore with every event.
    private static final int STEP = 8 * 1024;

    private final ByteSemaphore semaphore;
    private final long limit;
    private long acquired;

    public BudgetShare(ByteSemaphore semaphore, long limit) {
        this.semaphore = semaphore;
        this.limit = limit;
    }

    /** Grows the share to at least this many bytes in all. Returns false if the budget has no room. */
    public boolean covers(long bytes) {
        if (bytes <= acquired) {
            return true;
        }
        long more = Math.max(bytes - acquired, limit == 0 ? STEP : Math.min(STEP, limit / 1024));
        // A call's own bytes do not count against the limit, or an idle server would refuse a single large body.
        if (!semaphore.tryAcquire(more, limit == 0 ? 0 : limit + acquired)) {
            return false;
        }
        acquired += more;
        return true;
    }

    public void releaseAll() {
        if (acquired > 0) {
            semaphore.release(acquired);
            acquired = 0;
        }
    }
}
