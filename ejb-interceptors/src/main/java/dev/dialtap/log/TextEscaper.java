package dev.dialtap.log;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.wire.Text;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;

/**
 * Writes untrusted bytes as a JSON string of strict UTF-8, in one pass. Jackson's generator takes either characters,
 * which costs a decoding pass, or bytes that it does not check.
 */
final class TextEscaper {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int LONGEST_ESCAPE = 6;
    // Room for the last character of a piece, and for storing a whole word where less of it counts.
    private static final int SLACK = 64;
    private static final byte[] REPLACEMENT = "\uFFFD".getBytes(UTF_8);
    private static final byte[] CUT_MARK = {'>', '>'};

    /** For each ASCII byte, its JSON form in the low bytes and that form's length in the top byte. */
    private static final long[] FORMS =
            IntStream.range(0, 128).mapToLong(c -> pack(form(c))).toArray();

    private static final long NEXT_LINE = pack("\\u0085");
    private static final long LINE_SEPARATOR = pack("\\u2028");
    private static final long PARAGRAPH_SEPARATOR = pack("\\u2029");

    private TextEscaper() {}

    static void write(Text text, LineBuffer out) throws IOException {
        out.write('"');
        for (int at = 0; at < text.length(); ) {
            if (out.bytes.length - out.size < out.bytes.length / 8 + SLACK) {
                out.flush();
            }
            int fits = (out.bytes.length - out.size - SLACK) / LONGEST_ESCAPE;
            at = escape(text, at, at + Math.min(fits, text.length() - at), out);
        }
        if (text.isCut()) {
            out.write(CUT_MARK);
        }
        out.write('"');
    }

    /** Escapes up to {@code to}, or just past it to finish a character, and returns where it stopped. */
    private static int escape(Text text, int from, int to, LineBuffer out) {
        byte[] in = text.bytes();
        int at = from;
        while (at < to) {
            at = escapeAsciiWords(in, at, to, out);
            int wordEnd = Math.min(at + Long.BYTES, to);
            while (at < wordEnd) {
                if (in[at] >= 0) {
                    out.size = put(FORMS[in[at++]], out.bytes, out.size);
                } else {
                    at = copyCharacter(in, at, text.length(), out);
                }
            }
        }
        return at;
    }

    private static int escapeAsciiWords(byte[] in, int from, int to, LineBuffer out) {
        byte[] target = out.bytes;
        int size = out.size;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(in, at);
            if (isPlain(word)) {
                WORDS.set(target, size, word);
                size += Long.BYTES;
            } else if ((word & HIGH_BITS) == 0) {
                // No branch for each byte: where quotes fall is unpredictable.
                for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
                    size = put(FORMS[(int) (word >>> shift) & 0x7F], target, size);
                }
            } else {
                break;
            }
        }
        out.size = size;
        return at;
    }

    /** Whether all eight bytes are ASCII, and none is a control character, a quote or a backslash. */
    private static boolean isPlain(long word) {
        long controls = word - ' ' * EACH_BYTE;
        long quotes = (word ^ '"' * EACH_BYTE) - EACH_BYTE;
        long backslashes = (word ^ '\\' * EACH_BYTE) - EACH_BYTE;
        return ((word | controls | quotes | backslashes) & HIGH_BITS) == 0;
    }

    private static int put(long form, byte[] target, int size) {
        WORDS.set(target, size, form);
        return size + (int) (form >>> 56);
    }

    /** Copies one well-formed character, or replaces as much of an ill-formed one as Unicode advises. */
    private static int copyCharacter(byte[] in, int from, int end, LineBuffer out) {
        int lead = in[from] & 0xFF;
        int length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
        int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        int sequence = lead;
        int at = from + 1;
        while (at - from < length && at < end && (in[at] & 0xFF) >= low && (in[at] & 0xFF) <= high) {
            sequence = sequence << 8 | (in[at++] & 0xFF);
            low = 0x80;
            high = 0xBF;
        }
        if (at - from != length) {
            System.arraycopy(REPLACEMENT, 0, out.bytes, out.size, REPLACEMENT.length);
            out.size += REPLACEMENT.length;
            return at;
        }
        // Legal in JSON, but some readers of lines split at these three.
        long form = switch (sequence) {
            case 0xC285 -> NEXT_LINE;
            case 0xE280A8 -> LINE_SEPARATOR;
            case 0xE280A9 -> PARAGRAPH_SEPARATOR;
            default ->
                Integer.toUnsignedLong(Integer.reverseBytes(sequence << (32 - 8 * length))) | (long) length << 56;
        };
        out.size = put(form, out.bytes, out.size);
        return at;
    }

    private static String form(int ascii) {
        return switch (ascii) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> ascii < ' ' ? "\\u00" + HexFormat.of().toHexDigits((byte) ascii) : Character.toString(ascii);
        };
    }

    private static long pack(String form) {
        return (long) WORDS.get(Arrays.copyOf(form.getBytes(US_ASCII), Long.BYTES), 0) | (long) form.length() << 56;
    }
}
