package dev.dialtap.api;

import java.io.IOException;

/**
 * Implemented by a CDI bean that wants every entry, beside the log file. Each sink has its own queue and is called by
 * one thread at a time, in order.
 */
public interface AnalyticsSink {
    /**
     * Takes one entry. After an unchecked exception the entry counts as dropped for this sink. If an interrupt caused
     * the exception, as when the application stops, the same entry is first offered once more.
     *
     * @throws IOException if the sink is down for now; the same entry is offered again after a pause
     */
    void write(AnalyticsEntry entry) throws IOException;
}
