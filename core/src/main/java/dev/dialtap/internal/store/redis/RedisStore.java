package dev.dialtap.internal.store.redis;

import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoreFailures;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.TreeStore;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.util.Scheduler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The store that servers share. Each operation is one run of a script. */
public final class RedisStore implements Store {
    private final List<Runnable> onReconnect = new CopyOnWriteArrayList<>();
    private final ScriptRunner runner;
    private final RedisTrees trees;

    public RedisStore(
            RedisAddress address,
            Scheduler scheduler,
            StoreFailures failures,
            FaultReporter faults,
            StoreLimits limits) {
        address.validate();
        runner = new ScriptRunner(address, scheduler, failures, faults, () -> onReconnect.forEach(Runnable::run));
        trees = new RedisTrees(runner, limits.treeSize());
    }

    @Override
    public TreeStore trees() {
        return trees;
    }

    @Override
    public JobStore jobs(@Nullable String namespace) {
        return new RedisJobs(runner, namespace);
    }

    @Override
    public boolean isUp() {
        return runner.isUp();
    }

    @Override
    public boolean isPartlyUp() {
        return runner.isPartlyUp();
    }

    @Override
    public boolean isDurable() {
        return true;
    }

    @Override
    public void onReconnect(Runnable task) {
        onReconnect.add(task);
    }

    @Override
    public void close() {
        runner.close();
    }
}
