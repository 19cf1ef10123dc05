package dev.dialtap.internal.protocol.body;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Keeps an application's queued and in-flight bodies from exhausting the heap when no budget is set. Together they may
 * take a quarter of the free heap. The margin is that wide because a collector may round a large array up to twice its
 * size, and because masking and writing make copies.
 */
public final class HeapGuard {
    private static final int SHARE_OF_FREE_HEAP = 4;
    // Bodies may always take this share of the heap, so that ordinary calls never query the JVM's memory pools.
    private static final int SHARE_ALWAYS_ALLOWED = 64;

    private final long maxHeap;
    private final LongSupplier liveHeap;
    private final AtomicLong held = new AtomicLong();

    /** {@code liveHeap} gives the bytes in use that are not garbage, bodies included. */
    public HeapGuard(long maxHeap, LongSupplier liveHeap) {
        this.maxHeap = maxHeap;
        this.liveHeap = liveHeap;
    }

    public static HeapGuard ofThisJvm() {
        List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .toList();
        return new HeapGuard(Runtime.getRuntime().maxMemory(), () -> usedAfterCollection(pools));
    }

    /** Counts the bytes as held, unless the heap lacks room for them. */
    boolean tryHold(long bytes) {
        long total = held.addAndGet(bytes);
        if (total <= maxHeap / SHARE_ALWAYS_ALLOWED) {
            return true;
        }
        long others = Math.max(0, liveHeap.getAsLong() - (total - bytes));
        if (total <= (maxHeap - others) / SHARE_OF_FREE_HEAP) {
            return true;
        }
        held.addAndGet(-bytes);
        return false;
    }

    /** Adjusts the held bytes without a check: negative for a release, positive for bytes that a budget has allowed. */
    void add(long bytes) {
        held.addAndGet(bytes);
    }

    private static long usedAfterCollection(List<MemoryPoolMXBean> pools) {
        long used = 0;
        for (MemoryPoolMXBean pool : pools) {
            MemoryUsage collected = pool.getCollectionUsage();
            used += collected == null ? 0 : collected.getUsed();
        }
        // The figure after a pool's last collection may be stale, so the current use caps it.
        Runtime runtime = Runtime.getRuntime();
        return Math.min(used, runtime.totalMemory() - runtime.freeMemory());
    }
}
