package dev.dialtap.internal.privacy.mask;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Character classes as bit flags, and fast searches that test eight bytes at a time. */
final class Ascii {
    static final int DIGIT = 1;
    static final int UPPER = 2;
    static final int LOWER = 4;
    /** The hyphen and the underscore. */
    static final int JOINER = 8;

    static final int DOT = 16;
    /** The characters of base64 other than letters and digits. */
    static final int BASE64_SIGN = 32;

    static final int HEX_LETTER = 64;
    static final int SPACE = 128;

    static final int LETTER = UPPER | LOWER;
    static final int ALPHANUMERIC = LETTER | DIGIT;
    static final int HEX = DIGIT | HEX_LETTER;
    static final int WORD = ALPHANUMERIC | JOINER;
    static final int BASE64 = ALPHANUMERIC | BASE64_SIGN;

    /** The shortest word that is searched for keys. No key is shorter, and few ordinary words are as long. */
    static final int LONG_WORD = 20;

    private static final VarHandle EIGHT = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final byte[] CLASSES = new byte[256];

    static {
        mark("0123456789", DIGIT);
        mark("ABCDEFGHIJKLMNOPQRSTUVWXYZ", UPPER);
        mark("abcdefghijklmnopqrstuvwxyz", LOWER);
        mark("-_", JOINER);
        mark(".", DOT);
        mark("+/=", BASE64_SIGN);
        mark("abcdefABCDEF", HEX_LETTER);
        mark(" \t\r\n", SPACE);
    }

    private Ascii() {}

    static boolean is(byte value, int classes) {
        return (CLASSES[value & 0xFF] & classes) != 0;
    }

    /** The first byte that is in none of the classes, or {@code to}. */
    static int skip(int classes, byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && is(bytes[at], classes)) {
            at++;
        }
        return at;
    }

    /** The union of the bytes' classes. */
    static int classesOf(byte[] bytes, int from, int to) {
        int classes = 0;
        for (int at = from; at < to; at++) {
            classes |= CLASSES[bytes[at] & 0xFF];
        }
        return classes;
    }

    static int nextDigit(byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long values = (long) EIGHT.get(bytes, at) ^ ('0' * LOW_BITS);
            long digits = (values - 10 * LOW_BITS) & ~values & HIGH_BITS;
            if (digits != 0) {
                return at + (Long.numberOfTrailingZeros(digits) >>> 3);
            }
        }
        while (at < to && !is(bytes[at], DIGIT)) {
            at++;
        }
        return at;
    }

    /** Whether a byte ends a word for {@link #nextLongWord}: a space, a quote, a comma and the like, or one beyond ASCII. */
    static boolean endsWord(byte value) {
        return value < '-';
    }

    /**
     * Skips words shorter than {@link #LONG_WORD} bytes, which cannot be keys. Returns the start of the next long word,
     * or {@code to} if there is none. It may stop early, at a short word before that one.
     */
    static int nextLongWord(byte[] bytes, int from, int to) {
        int start = from;
        for (int at = from; at <= to - Long.BYTES; at += Long.BYTES) {
            long eight = (long) EIGHT.get(bytes, at);
            long ends = (~((eight & ~HIGH_BITS) + (0x80 - '-') * LOW_BITS) | eight) & HIGH_BITS;
            if (at + (Long.numberOfTrailingZeros(ends) >>> 3) - start >= LONG_WORD) {
                return start;
            }
            // Move start past the last word end in these bytes, if any. A branch here would often be mispredicted in
            // prose.
            int allOnesIfAny = (int) ((ends | -ends) >> 63);
            start = Math.max(start, (at + Long.BYTES - (Long.numberOfLeadingZeros(ends) >>> 3)) & allOnesIfAny);
        }
        return to - start >= LONG_WORD ? start : to;
    }

    /** Copies eight bytes, and returns how many of them precede the first {@code stop}; 8 if there is none. */
    static int copyEightUpTo(char stop, byte[] from, int at, byte[] to, int position) {
        long eight = (long) EIGHT.get(from, at);
        EIGHT.set(to, position, eight);
        return Long.numberOfTrailingZeros(zeros(eight ^ (stop * LOW_BITS))) >>> 3;
    }

    /** Sets the high bit of each byte that is 0. Bits after the first may be set falsely. */
    private static long zeros(long eight) {
        return (eight - LOW_BITS) & ~eight & HIGH_BITS;
    }

    private static void mark(String members, int ofClass) {
        members.chars().forEach(member -> CLASSES[member] |= (byte) ofClass);
    }
}
