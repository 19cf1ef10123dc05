package dev.dialtap.sample.gateway;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Splits a stream of server-sent events at the ends of events, and changes no byte. */
final class SseSplitter {
    static final int MAX_EVENT_BYTES = 256 << 10;

    private ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private boolean oversized;
    private boolean atLineStart = true;
    private boolean afterCarriageReturn;
    private boolean hasField;

    /** One event, or a comment between events. If not {@code whole}, it is a piece of an event too large to buffer. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
    record Segment(byte[] bytes, boolean whole) {}

    void split(byte[] chunk, Consumer<Segment> segments) {
        int start = 0;
        for (int index = 0; index < chunk.length; index++) {
            if (endsSegment(chunk[index])) {
                if (afterCarriageReturn && index + 1 < chunk.length && chunk[index + 1] == '\n') {
                    afterCarriageReturn = false;
                    index++;
                }
                buffer.write(chunk, start, index + 1 - start);
                start = index + 1;
                segments.accept(takeRest());
                oversized = false;
            }
        }
        buffer.write(chunk, start, chunk.length - start);
        oversized |= buffer.size() > MAX_EVENT_BYTES;
        if (oversized && buffer.size() > 0) {
            segments.accept(takeRest());
        }
    }

    /** The bytes of the unfinished event, which may be none. */
    Segment takeRest() {
        Segment rest = new Segment(buffer.toByteArray(), !oversized);
        buffer = new ByteArrayOutputStream();
        return rest;
    }

    /** Whether this byte ends a segment. A comment between events ends with its line, as it is a keep-alive. */
    private boolean endsSegment(byte next) {
        boolean secondOfCrLf = afterCarriageReturn && next == '\n';
        afterCarriageReturn = next == '\r';
        if (next != '\r' && next != '\n') {
            hasField |= atLineStart && next != ':';
            atLineStart = false;
            return false;
        }
        if (atLineStart && !secondOfCrLf) {
            hasField = false;
        }
        atLineStart = true;
        return !hasField;
    }
}
