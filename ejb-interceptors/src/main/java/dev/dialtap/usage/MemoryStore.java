package dev.dialtap.usage;

import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** The store of a single server, bounded in bytes. It answers on the calling thread. */
final class MemoryStore implements Store {
    private final MemoryTrees trees;
    private final MemoryJobs jobs;

    MemoryStore(Limits limits, InstantSource clock, StoreFailures failures) {
        trees = new MemoryTrees(limits, clock, failures);
        jobs = new MemoryJobs(limits.memoryStoreBytes(), clock);
    }

    @Override
    public TreeStore trees() {
        return trees;
    }

    @Override
    public JobStore jobs(@Nullable String namespace) {
        return jobs;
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
