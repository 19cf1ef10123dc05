package dev.dialtap.usage;

import dev.dialtap.settings.UsageSettings;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meters;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The usage stores of one application. Web modules with the same store settings share a store. */
public final class Stores implements AutoCloseable {
    private final Limits limits;
    private final Faults faults;
    private final StoreFailures failures;
    private final Ticker ticker;

    // All guarded by this.
    private final Map<RedisAddress, Store> redis = new HashMap<>();
    private @Nullable Store memory;

    public Stores(Meters meters, Faults faults) {
        this(meters, faults, Limits.STANDARD);
    }

    Stores(Meters meters, Faults faults, Limits limits) {
        this.limits = limits;
        this.faults = faults;
        failures = new StoreFailures(meters, faults);
        ticker = new Ticker("dialtap-usage", faults);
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
        ticker.close();
    }

    /** Does not wait for a connection. */
    synchronized Store open(UsageSettings settings, InstantSource clock) {
        String uri = settings.redisUri();
        if (uri != null) {
            RedisClientLibrary.require();
            return redis.computeIfAbsent(
                    new RedisAddress(uri, settings.redisCluster(), settings.storeTimeout()),
                    address -> new RedisStore(address, ticker, failures, faults, limits));
        }
        if (memory == null) {
            memory = new MemoryStore(limits, clock, failures);
        }
        return memory;
    }

    public void after(Duration delay, Runnable task) {
        ticker.after(delay, task);
    }

    Ticker ticker() {
        return ticker;
    }

    Limits limits() {
        return limits;
    }
}
