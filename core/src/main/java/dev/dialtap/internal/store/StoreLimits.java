package dev.dialtap.internal.store;

/**
 * The limits of call trees, deferred entries and the store in memory.
 *
 * @param treeSize the most calls below one root
 * @param deferredEntries the most entries that wait for children at once
 * @param deferredBodyBytes the most body bytes that deferred entries hold
 * @param memoryStoreBytes the in-memory store's limit in bytes, for call trees and for jobs separately
 */
public record StoreLimits(int treeSize, int deferredEntries, long deferredBodyBytes, long memoryStoreBytes) {
    private static final long HEAP_SHARE = Runtime.getRuntime().maxMemory() / 20;

    public static final StoreLimits STANDARD = new StoreLimits(10_000, 10_000, HEAP_SHARE, HEAP_SHARE);
}
