package dev.dialtap.cli.read;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds where a JSON string stops, eight bytes at a time. A logged body is JSON itself, so escapes must cost no branch. */
final class StringEndFinder {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_SEVEN = 0x7f * ONES;
    private static final long FIRST_BYTE = 0x80;
    private static final long ODD_BYTES = 0x8000800080008000L;

    private boolean escaped;

    /** The closing quote or a control character, such as a line end; {@code to} if the string goes on in the next bytes. */
    int find(byte[] bytes, int from, int to) {
        int at = from;
        long carry = escaped ? FIRST_BYTE : 0;
        escaped = false;
        // Each mask has the high bit of the bytes that it names.
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORD.get(bytes, at);
            long backslashes = zeros(word ^ ('\\' * ONES));
            // The borrow runs along each row of backslashes and marks every second one, as in simdjson.
            long rows = backslashes & ~carry;
            long alternating = (((rows << Byte.SIZE) | ODD_BYTES) - rows) ^ ODD_BYTES;
            long afterEscape = alternating ^ (backslashes | carry);
            long stops = (zeros(word ^ ('"' * ONES)) & ~afterEscape) | zeros(word & (0xe0 * ONES));
            if (stops != 0) {
                return at + (Long.numberOfTrailingZeros(stops) >>> 3);
            }
            carry = (alternating & backslashes) >>> (Long.SIZE - Byte.SIZE);
        }
        return findInTail(bytes, at, to, carry != 0);
    }

    private int findInTail(byte[] bytes, int from, int to, boolean beginsEscaped) {
        boolean inEscape = beginsEscaped;
        for (int at = from; at < to; at++) {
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
