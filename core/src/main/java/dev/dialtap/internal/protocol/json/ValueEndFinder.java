package dev.dialtap.internal.protocol.json;

import dev.dialtap.internal.protocol.body.MemberNames;
import org.jspecify.annotations.Nullable;

/**
 * Finds where one JSON value ends, however its bytes are split. It only counts brackets, so nesting costs no memory.
 */
public final class ValueEndFinder {
    public static final int NOT_YET = -1;

    private final @Nullable MemberNames names;
    private boolean scalar;
    private long depth;
    private boolean inString;
    private boolean inEscape;

    public ValueEndFinder() {
        this(null);
    }

    /** A finder that also passes every string it scans to {@code names}. */
    ValueEndFinder(@Nullable MemberNames names) {
        this.names = names;
    }

    public static boolean isSpace(byte b) {
        return b == ' ' || b == '\n' || b == '\r' || b == '\t';
    }

    /** Takes the value's first byte. */
    public void begin(byte first) {
        inString = first == '"';
        inEscape = false;
        depth = first == '{' || first == '[' ? 1 : 0;
        scalar = !inString && depth == 0;
    }

    /** Takes the next bytes, and returns the position after the value or {@link #NOT_YET}. */
    public int find(byte[] bytes, int from, int to) {
        if (scalar) {
            return scalarEnd(bytes, from, to);
        }
        int at = from;
        while (at < to) {
            at = inString ? leaveString(bytes, at, to) : passPunctuation(bytes, at, to);
            if (depth == 0 && !inString) {
                return at;
            }
        }
        return NOT_YET;
    }

    private int leaveString(byte[] bytes, int from, int to) {
        int start = inEscape ? from + 1 : from;
        int quote = ByteSearch.closingQuote(bytes, start, to);
        inString = quote == to;
        inEscape = inString && ByteSearch.isEscaped(bytes, start, to);
        if (names != null && inString) {
            names.addPiece(bytes, from, to);
        } else if (names != null) {
            names.endString(bytes, from, quote, to);
        }
        return quote + 1;
    }

    private int passPunctuation(byte[] bytes, int from, int to) {
        int at = ByteSearch.quoteOrBracket(bytes, from, to);
        if (at < to) {
            switch (bytes[at]) {
                case '"' -> inString = true;
                case '{', '[' -> depth++;
                default -> depth--;
            }
        }
        return at + 1;
    }

    private static int scalarEnd(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            byte b = bytes[at];
            if (b == ',' || b == ':' || b == '{' || b == '}' || b == '[' || b == ']' || b == '"' || isSpace(b)) {
                return at;
            }
        }
        return NOT_YET;
    }
}
