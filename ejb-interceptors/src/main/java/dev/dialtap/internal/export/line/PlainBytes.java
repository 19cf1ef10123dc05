package dev.dialtap.internal.export.line;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Tells quickly which bytes can stand in a JSON string as they are. It may doubt a byte that could. */
final class PlainBytes {
    static final int BLOCK = Long.SIZE;
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    // Multiplying by this gathers the high bits of a word's bytes in its top byte.
    private static final long GATHER = 0x0002040810204081L;

    private PlainBytes() {}

    /** A bit for each byte of a block, set for a control character, a quote, a backslash and all that is not ASCII. */
    static long suspects(byte[] bytes, int block) {
        // Written out, because the compiler does not unroll this well as a loop.
        return ofWord(bytes, block)
                | (ofWord(bytes, block + 8) << 8)
                | (ofWord(bytes, block + 16) << 16)
                | (ofWord(bytes, block + 24) << 24)
                | (ofWord(bytes, block + 32) << 32)
                | (ofWord(bytes, block + 40) << 40)
                | (ofWord(bytes, block + 48) << 48)
                | (ofWord(bytes, block + 56) << 56);
    }

    private static long ofWord(byte[] bytes, int at) {
        long word = (long) WORDS.get(bytes, at);
        // With this bit flipped, a quote sorts right after the control characters.
        long controlsAndQuotes = (word ^ (0x02 * EACH_BYTE)) - 0x21 * EACH_BYTE;
        long backslashes = (word ^ ('\\' * EACH_BYTE)) - EACH_BYTE;
        return (((word | controlsAndQuotes | backslashes) & HIGH_BITS) * GATHER) >>> 56;
    }

    /** Passes the well-formed characters of two or three bytes whose first byte brings no special rule. */
    static int endOfCharacters(byte[] bytes, int from, int to) {
        int at = from;
        while (at <= to - Long.BYTES) {
            int sequence = (int) (long) WORDS.get(bytes, at);
            int lead = sequence & 0xFF;
            if ((sequence & 0xC0E0) == 0x80C0 && lead > 0xC2) {
                at += 2;
            } else if ((sequence & 0xC0C0F0) == 0x8080E0 && lead > 0xE2 && lead != 0xED) {
                at += 3;
            } else {
                break;
            }
        }
        return at;
    }
}
