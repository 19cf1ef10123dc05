package dev.dialtap.internal.export.line;

import static dev.dialtap.internal.export.line.PlainBytes.WORDS;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.body.BodyText;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;

/**
 * Writes untrusted bytes as a JSON string of strict UTF-8, in one pass. Jackson's generator takes either characters,
 * which costs a decoding pass, or bytes that it does not check.
 */
final class TextEscaper {
    // Up to this length, moving two words beats a call to copy.
    private static final int SHORT_RUN = 2 * Long.BYTES;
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

    static void write(BodyText text, LineBuffer out) throws IOException {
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
    private static int escape(BodyText text, int from, int to, LineBuffer out) {
        byte[] in = text.bytes();
        int at = escapeBlocks(in, from, to, text.length(), out);
        while (at < to) {
            if (in[at] >= 0) {
                out.size = put(FORMS[in[at++]], out.bytes, out.size);
            } else {
                at = copyCharacter(in, at, text.length(), out);
            }
        }
        return at;
    }

    /** Visits only the bytes that may need work, and copies the runs between them. It leaves a tail of some bytes. */
    private static int escapeBlocks(byte[] in, int from, int to, int end, LineBuffer out) {
        byte[] target = out.bytes;
        int size = out.size;
        int copied = from;
        int block = from;
        while (block <= to - PlainBytes.BLOCK - SHORT_RUN) {
            int next = block + PlainBytes.BLOCK;
            long suspects = PlainBytes.suspects(in, block);
            while (suspects != 0) {
                int at = block + Long.numberOfTrailingZeros(suspects);
                if (in[at] >= 0) {
                    size = put(FORMS[in[at]], target, copy(in, copied, at, target, size));
                    copied = at + 1;
                    suspects &= suspects - 1;
                    continue;
                }
                int passed = PlainBytes.endOfCharacters(in, at, to);
                if (passed == at) {
                    out.size = copy(in, copied, at, target, size);
                    copied = copyCharacter(in, at, end, out);
                    passed = copied;
                    size = out.size;
                }
                suspects = passed < next ? suspects & (-1L << (passed - block)) : 0;
                next = Math.max(next, passed);
            }
            block = next;
        }
        System.arraycopy(in, copied, target, size, block - copied);
        out.size = size + block - copied;
        return block;
    }

    private static int copy(byte[] in, int from, int to, byte[] target, int size) {
        if (to - from <= SHORT_RUN) {
            WORDS.set(target, size, (long) WORDS.get(in, from));
            WORDS.set(target, size + Long.BYTES, (long) WORDS.get(in, from + Long.BYTES));
        } else {
            System.arraycopy(in, from, target, size, to - from);
        }
        return size + to - from;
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
