package dev.dialtap.api;

import java.io.IOException;
import java.util.List;

/**
 * Implemented by a CDI bean that must get every line of the log file, whatever happens. Unlike an {@link AnalyticsSink},
 * it is fed from the file, by a cursor that outlives the server: an outage or a kill costs no line and no heap. Lines come
 * in order and at least once, from one thread at a time. The first call begins with the oldest rolled file.
 */
public interface LogShipper {
    /**
     * The shipper's name in its cursor and metrics: up to 64 of {@code a-z}, {@code 0-9}, dot and dash. A renamed
     * shipper sends the log again from the start.
     */
    String name();

    /** Whether to use this shipper. It is asked once, at startup, and an exception stops the deployment. */
    default boolean isEnabled() {
        return true;
    }

    /**
     * Sends the lines, and returns once the destination has stored them all durably. After any exception they are all
     * offered again, after a pause that doubles up to 30 seconds.
     *
     * @throws IOException if the destination is down. Its message is logged, so it must hold no secret and no line
     */
    void ship(List<LogLine> lines) throws IOException;
}
