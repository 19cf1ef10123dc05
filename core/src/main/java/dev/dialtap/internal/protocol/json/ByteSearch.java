package dev.dialtap.internal.protocol.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Byte searches that test eight bytes at a time. Each returns {@code to} if it finds nothing. */
public final class ByteSearch {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    /** The one bit in which the ASCII code of a square bracket differs from that of a curly one. */
    private static final int CURLY_BIT = 0x20;

    private ByteSearch() {}

    /** The quote that ends a JSON string. {@code from} is inside the string, and not inside an escape. */
    public static int closingQuote(byte[] bytes, int from, int to) {
        int quote = indexOf('"', bytes, from, to);
        while (quote < to && isEscaped(bytes, from, quote)) {
            quote = indexOf('"', bytes, quote + 1, to);
        }
        return quote;
    }

    /** Whether the byte at {@code at} follows an odd number of backslashes. None before {@code from} is counted. */
    public static boolean isEscaped(byte[] bytes, int from, int at) {
        int first = at;
        while (first > from && bytes[first - 1] == '\\') {
            first--;
        }
        return ((at - first) & 1) == 1;
    }

    static int quoteOrBracket(byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORD.get(bytes, at);
            long curly = word | (CURLY_BIT * LOW_BITS);
            long hits = matches(word, '"') | matches(curly, '{') | matches(curly, '}');
            if (hits != 0) {
                return at + first(hits);
            }
        }
        while (at < to && bytes[at] != '"' && (bytes[at] | CURLY_BIT) != '{' && (bytes[at] | CURLY_BIT) != '}') {
            at++;
        }
        return at;
    }

    public static int lineEnd(byte[] bytes, int from, int to) {
        return either('\n', '\r', bytes, from, to);
    }

    public static int either(char one, char other, byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORD.get(bytes, at);
            long hits = matches(word, one) | matches(word, other);
            if (hits != 0) {
                return at + first(hits);
            }
        }
        while (at < to && bytes[at] != one && bytes[at] != other) {
            at++;
        }
        return at;
    }

    public static int indexOf(char wanted, byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long hits = matches((long) WORD.get(bytes, at), wanted);
            if (hits != 0) {
                return at + first(hits);
            }
        }
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    /** Sets the high bit of the first byte that equals {@code wanted}. Bits after it may be set falsely. */
    private static long matches(long word, char wanted) {
        long difference = word ^ (wanted * LOW_BITS);
        return (difference - LOW_BITS) & ~difference & HIGH_BITS;
    }

    private static int first(long hits) {
        return Long.numberOfTrailingZeros(hits) >>> 3;
    }
}
