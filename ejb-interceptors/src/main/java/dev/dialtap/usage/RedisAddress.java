package dev.dialtap.usage;

import java.time.Duration;

/**
 * How to reach Redis.
 *
 * @param uri may hold a password
 * @param timeout how long one operation may take
 */
record RedisAddress(String uri, boolean cluster, Duration timeout) {
    @Override
    public String toString() {
        return "RedisAddress";
    }
}
