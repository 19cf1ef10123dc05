package dev.dialtap.internal.telemetry.otel;

import io.opentelemetry.api.common.Attributes;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of the latest calls by span id, for log records that are exported some time after they were written.
 * It is static because the SDK, not DialTap, creates the exporter that reads it.
 */
final class RecentAttributes {
    private static final int KEPT = 4096;
    private static final Map<String, Attributes> BY_SPAN_ID = new LinkedHashMap<>();
    private static volatile boolean wanted;

    private RecentAttributes() {}

    static void want() {
        wanted = true;
    }

    static boolean isWanted() {
        return wanted;
    }

    static synchronized void put(String spanId, Attributes attributes) {
        BY_SPAN_ID.remove(spanId);
        BY_SPAN_ID.put(spanId, attributes);
        if (BY_SPAN_ID.size() > KEPT) {
            BY_SPAN_ID.remove(BY_SPAN_ID.keySet().iterator().next());
        }
    }

    static synchronized @Nullable Attributes get(String spanId) {
        return BY_SPAN_ID.get(spanId);
    }
}
