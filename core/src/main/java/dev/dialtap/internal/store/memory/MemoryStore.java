package dev.dialtap.internal.store.memory;

import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoreFailures;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.TreeStore;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** The store of a single server, bounded in bytes. It answers on the calling thread. */
public record MemoryStore(TreeStore trees, JobStore allJobs) implements Store {
    public MemoryStore(StoreLimits limits, InstantSource clock, StoreFailures failures) {
        this(new MemoryTrees(limits, clock, failures), new MemoryJobs(limits.memoryStoreBytes(), clock));
    }

    @Override
    public JobStore jobs(@Nullable String namespace) {
        return allJobs;
    }

    @Override
    public boolean isUp() {
        return true;
    }

    @Override
    public boolean isDurable() {
        return false;
    }

    @Override
    public void close() {}
}
