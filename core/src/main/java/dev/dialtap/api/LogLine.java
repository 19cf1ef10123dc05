package dev.dialtap.api;

/** One line of the log file. Applications do not implement this interface, and later releases may add methods. */
public interface LogLine {
    /** The entry's {@code <trace_id>:<core_span_id>}. An entry that is delivered twice has the same key both times. */
    String key();

    /**
     * Identifies the line's log among those that this shipper sends. The id survives restarts, and is the same on all
     * servers that share the log.
     */
    String logId();

    /** The line as UTF-8, without its line end. The array must not be changed. */
    byte[] json();

    /**
     * The line with {@code "bodies_omitted":"size"} in place of its bodies and query, for a destination that the line
     * is too large for.
     */
    byte[] jsonWithoutBodies();

    /**
     * The line without bodies, and with its largest members removed until it fits in {@code maxBytes}.
     * {@code members_omitted} names them. The ids, project, user, tags, model, usage and price always stay, so the
     * result may exceed {@code maxBytes}.
     */
    default byte[] jsonWithin(int maxBytes) {
        return jsonWithoutBodies();
    }
}
