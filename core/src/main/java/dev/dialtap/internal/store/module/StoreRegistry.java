package dev.dialtap.internal.store.module;

import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoreFailures;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.job.JobCopies;
import dev.dialtap.internal.store.memory.MemoryStore;
import dev.dialtap.internal.store.redis.RedisAddress;
import dev.dialtap.internal.store.redis.RedisClientLibrary;
import dev.dialtap.internal.store.redis.RedisStore;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.util.Scheduler;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The usage stores of one application. Web modules with the same store settings share a store. */
public final class StoreRegistry implements AutoCloseable {
    private final StoreLimits limits;
    private final FaultReporter faults;
    private final StoreFailures failures;
    private final Scheduler scheduler;
    private final List<JobCopies> copiesInMemory = new CopyOnWriteArrayList<>();

    // All guarded by this.
    private final Map<RedisAddress, Store> redis = new HashMap<>();
    private @Nullable Store memory;

    public StoreRegistry(Metrics metrics, FaultReporter faults, StoreLimits limits) {
        this.limits = limits;
        this.faults = faults;
        failures = new StoreFailures(metrics, faults);
        scheduler = new Scheduler("dialtap-usage", faults);
    }

    /** {@code memory} without Redis, {@code up} if every Redis in use is connected and answering, else {@code down}. */
    public synchronized String state() {
        if (redis.isEmpty()) {
            return "memory";
        }
        return redis.values().stream().allMatch(Store::isUp) ? "up" : "down";
    }

    /** Ends every thread that the stores started. */
    @Override
    public synchronized void close() {
        redis.values().forEach(store -> faults.guard("closing Redis", store::close));
        scheduler.close();
    }

    /** Opens or reuses the store that the settings name, without waiting for a connection. */
    public synchronized Store open(UsageSettings settings, InstantSource clock) {
        String uri = settings.store().redisUri();
        if (uri != null) {
            RedisClientLibrary.require();
            return redis.computeIfAbsent(
                    new RedisAddress(
                            uri,
                            settings.store().redisCluster(),
                            settings.store().timeout()),
                    address -> new RedisStore(address, scheduler, failures, faults, limits));
        }
        if (memory == null) {
            memory = new MemoryStore(limits, clock, failures);
        }
        return memory;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    /** The job copies of each web module that shares the store in memory. */
    List<JobCopies> copiesInMemory() {
        return copiesInMemory;
    }

    StoreLimits limits() {
        return limits;
    }
}
