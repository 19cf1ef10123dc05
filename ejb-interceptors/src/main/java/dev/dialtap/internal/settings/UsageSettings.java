package dev.dialtap.internal.settings;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Prices, the usage store and background jobs.
 *
 * @param prices the price of a deployment, if it has one
 * @param redisUri a Lettuce URI, which may hold a password; null for the in-memory store
 * @param storeTimeout how long one store operation may take
 * @param childWait how long a parent's entry waits for its open children
 * @param jobNamespace keeps this module's jobs in Redis apart from others'; null outside a web module
 */
public record UsageSettings(
        Function<String, Optional<Price>> prices,
        @Nullable String redisUri,
        boolean redisCluster,
        Duration recordTtl,
        Duration storeTimeout,
        Duration childWait,
        Duration jobTtl,
        Duration scanInterval,
        @Nullable String jobNamespace) {

    @Override
    public String toString() {
        return "UsageSettings";
    }
}
