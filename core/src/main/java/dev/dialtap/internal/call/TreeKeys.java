package dev.dialtap.internal.call;

import dev.dialtap.internal.privacy.capture.MapHeaders;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The per-call keys of all open calls, so that a request that forwards one is recognised even on a thread without a
 * call. Any thread may use it.
 */
final class TreeKeys {
    private final Map<String, Integer> holders = new ConcurrentHashMap<>();

    void add(String key) {
        holders.merge(key, 1, Integer::sum);
    }

    void remove(String key) {
        holders.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1);
    }

    /** Whether a header's value is one of the keys, alone or after a scheme such as {@code Bearer}. */
    boolean anyIn(MapHeaders headers) {
        for (String name : headers.names()) {
            for (String value : headers.values(name)) {
                if (holders.containsKey(value.substring(value.lastIndexOf(' ') + 1))) {
                    return true;
                }
            }
        }
        return false;
    }
}
