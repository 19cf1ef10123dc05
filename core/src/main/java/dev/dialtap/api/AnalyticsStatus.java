package dev.dialtap.api;

import java.util.Map;

/** DialTap's current state, as an injectable bean. Applications do not implement this interface. */
public interface AnalyticsStatus {
    /** DialTap's gauges and counters by metric name. */
    Map<String, Long> metrics();

    /** The body bytes that waiting entries may hold; 0 where there is no limit. */
    long bodyBudgetBytes();

    /** {@code ok}, {@code stalled} or {@code failing}; {@code off} while no web module has DialTap on. */
    String writerState();

    /** {@code memory}, or for Redis {@code up} or {@code down}; {@code off} while no web module has DialTap on. */
    String storeState();

    /** The effective settings of the calling web module by key, secrets masked. */
    Map<String, String> settings();
}
