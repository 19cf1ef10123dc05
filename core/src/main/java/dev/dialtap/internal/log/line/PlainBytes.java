package dev.dialtap.internal.log.line;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds runs of bytes that need no escaping in a JSON string. It may end a run early, but never too late. */
final class PlainBytes {
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int BLOCK = 4 * Long.BYTES;
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private PlainBytes() {}

    static boolean isAscii(long word) {
        return (word & HIGH_BITS) == 0;
    }

    /** Skips the whole blocks that have no control character, quote or backslash, and nothing beyond ASCII. */
    static int endOfBlocks(byte[] bytes, int from, int to) {
        int at = from;
        while (at <= to - BLOCK
                && isAscii(suspects(bytes, at)
                        | suspects(bytes, at + 8)
                        | suspects(bytes, at + 16)
                        | suspects(bytes, at + 24))) {
            at += BLOCK;
        }
        return at;
    }

    /** Has a high bit set if any byte of the word is not plain. */
    private static long suspects(byte[] bytes, int at) {
        long word = (long) WORDS.get(bytes, at);
        // Flipping bit 0x02 turns a quote into 0x20, so one subtraction finds both quotes and control characters.
        long controlsAndQuotes = (word ^ (0x02 * EACH_BYTE)) - 0x21 * EACH_BYTE;
        long backslashes = (word ^ ('\\' * EACH_BYTE)) - EACH_BYTE;
        return word | controlsAndQuotes | backslashes;
    }

    /**
     * Skips well-formed characters of two or three bytes, and the plain ASCII between them. It stops at lead bytes
     * that may begin an overlong form, a surrogate or a line separator.
     */
    static int endOfCharacters(byte[] bytes, int from, int to) {
        int at = from;
        while (at <= to - Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            int lead = (int) word & 0xFF;
            if ((word & 0xC0E0) == 0x80C0 && lead > 0xC2) {
                at += 2;
            } else if ((word & 0xC0C0F0) == 0x8080E0 && lead > 0xE2 && lead != 0xED) {
                at += 3;
            } else if (lead >= ' ' && lead < 0x80 && lead != '"' && lead != '\\' && !isAscii(word)) {
                at++;
            } else {
                break;
            }
        }
        return at;
    }
}
