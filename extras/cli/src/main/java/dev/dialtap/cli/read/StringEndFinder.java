package dev.dialtap.cli.read;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds where a JSON string stops, eight bytes at a time. A logged body is JSON itself, so escaped quotes must be cheap. */
final class StringEndFinder {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_SEVEN = 0x7f * ONES;
    private static final long FIRST_BYTE = 0x80;

    private boolean escaped;

    /** The closing quote or a control character, such as a line end; {@code to} if the string goes on in the next bytes. */
    int find(byte[] bytes, int from, int to) {
        int at = from;
        long carry = escaped ? FIRST_BYTE : 0;
        escaped = false;
        while (at <= to - Long.BYTES) {
            long word = (long) WORD.get(bytes, at);
            long backslashes = zeros(word ^ ('\\' * ONES));
            long afterBackslash = (backslashes << Byte.SIZE) | carry;
            long stops = (zeros(word ^ ('"' * ONES)) & ~afterBackslash)
                    | (backslashes & afterBackslash)
                    | zeros(word & (0xe0 * ONES));
            if (stops == 0) {
                carry = backslashes >>> (Long.SIZE - Byte.SIZE);
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(stops) / Byte.SIZE;
            if (bytes[at] != '\\') {
                return at;
            }
            // An escaped backslash, which escapes nothing itself.
            at++;
            carry = 0;
        }
        boolean inEscape = carry != 0;
        for (; at < to; at++) {
            if ((bytes[at] & 0xe0) == 0 || (bytes[at] == '"' && !inEscape)) {
                return at;
            }
            inEscape = bytes[at] == '\\' && !inEscape;
        }
        escaped = inEscape;
        return to;
    }

    /** Sets the high bit of each byte that is zero, and no other. */
    private static long zeros(long word) {
        return ~(((word & LOW_SEVEN) + LOW_SEVEN) | word | LOW_SEVEN);
    }
}
