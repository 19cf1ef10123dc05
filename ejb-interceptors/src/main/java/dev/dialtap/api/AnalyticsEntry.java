package dev.dialtap.api;

/** One finished entry. Applications do not implement this interface, and later releases may add methods. */
public interface AnalyticsEntry {
    /** The entry's line as the log file has it, without the line end. Each call encodes it anew. */
    String json();
}
