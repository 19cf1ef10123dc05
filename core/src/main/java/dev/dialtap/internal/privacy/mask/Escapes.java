package dev.dialtap.internal.privacy.mask;

/**
 * Decodes one level of JSON's escapes, and maps decoded positions back to the escaped text. A backslash that begins no
 * escape stays as it is.
 */
final class Escapes {
    private static final String LETTERS = "\"\\/nrtbf";
    private static final String MEANINGS = "\"\\/\n\r\t\b\f";
    private static final int UNIT = 6;
    private static final int STRETCH = 256;
    private static final int LONGEST_STEP = 2 * Long.BYTES;
    private static final byte[] MEANING_BY_LETTER = new byte[256];

    static {
        for (int index = 0; index < LETTERS.length(); index++) {
            MEANING_BY_LETTER[LETTERS.charAt(index)] = (byte) MEANINGS.charAt(index);
        }
    }

    /**
     * A decoded text with checkpoints, so that mapping a position back does not decode all the text before it again.
     */
    static final class Decoded {
        final Text text;
        private final Text escaped;
        // Checkpoints as pairs of a decoded and an escaped position, one pair for every STRETCH decoded bytes.
        private final int[] marks;

        private Decoded(Text text, Text escaped, int[] marks) {
            this.text = text;
            this.escaped = escaped;
            this.marks = marks;
        }

        /** The position in the escaped text for a position in the decoded text. */
        int escapedAt(int position) {
            // Step back first, since a checkpoint may lie up to LONGEST_STEP bytes after its multiple of STRETCH.
            int mark = 2 * Math.max(0, (position - LONGEST_STEP) / STRETCH);
            int decoded = marks[mark];
            int at = marks[mark + 1];
            while (decoded < position) {
                boolean escape = escaped.at(at) == '\\';
                boolean simple = escape && MEANING_BY_LETTER[escaped.at(at + 1) & 0xFF] != 0;
                int code = escape && !simple ? codePoint(escaped, at) : -1;
                decoded += utf8Length(code);
                at += simple ? 2 : escapedLength(code);
            }
            return at;
        }
    }

    private Escapes() {}

    static boolean hasAny(Text text) {
        int at = text.next('\\', text.from);
        while (at < text.to && MEANING_BY_LETTER[text.at(at + 1) & 0xFF] == 0 && unit(text, at) < 0) {
            at = text.next('\\', at + 1);
        }
        return at < text.to;
    }

    static Decoded decode(Text escaped) {
        return decode(escaped, new byte[escaped.length()]);
    }

    /** Decodes into an array that is at least as long as the text. */
    static Decoded decode(Text escaped, byte[] out) {
        byte[] bytes = escaped.bytes;
        int[] marks = new int[2 * (escaped.length() / STRETCH + 1)];
        int marked = 0;
        int length = 0;
        int at = escaped.from;
        while (at < escaped.to) {
            if (length >= marked * STRETCH) {
                marks[2 * marked] = length;
                marks[2 * marked++ + 1] = at;
            }
            if (at <= escaped.to - Long.BYTES) {
                int plain = Ascii.copyEightUpTo('\\', bytes, at, out, length);
                if (plain == Long.BYTES) {
                    at += Long.BYTES;
                    length += Long.BYTES;
                    continue;
                }
                at += plain;
                length += plain;
            } else if (bytes[at] != '\\') {
                out[length++] = bytes[at++];
                continue;
            }
            byte meaning = MEANING_BY_LETTER[escaped.at(at + 1) & 0xFF];
            if (meaning != 0) {
                out[length++] = meaning;
                at += 2;
            } else {
                int code = codePoint(escaped, at);
                length = write(code < 0 ? '\\' : code, out, length);
                at += escapedLength(code);
            }
        }
        return new Decoded(new Text(out, 0, length), escaped, marks);
    }

    /** The code point of a Unicode escape, or of a surrogate pair of two; -1 if there is none here. */
    private static int codePoint(Text text, int at) {
        int unit = unit(text, at);
        int low = Character.isHighSurrogate((char) unit) ? unit(text, at + UNIT) : -1;
        return Character.isLowSurrogate((char) low) ? Character.toCodePoint((char) unit, (char) low) : unit;
    }

    private static int unit(Text text, int at) {
        if (text.at(at) != '\\' || text.at(at + 1) != 'u' || text.skip(Ascii.HEX, at + 2, 4) != at + UNIT) {
            return -1;
        }
        int unit = 0;
        for (int digit = at + 2; digit < at + UNIT; digit++) {
            unit = unit << 4 | Character.digit(text.bytes[digit], 16);
        }
        return unit;
    }

    private static int escapedLength(int code) {
        return code < 0 ? 1 : Character.charCount(code) * UNIT;
    }

    private static int utf8Length(int code) {
        return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    }

    private static int write(int code, byte[] out, int at) {
        int length = utf8Length(code);
        out[at] = (byte) (length == 1 ? code : (0xFF00 >> length) | (code >> (6 * (length - 1))));
        for (int next = 1; next < length; next++) {
            out[at + next] = (byte) (0x80 | ((code >> (6 * (length - 1 - next))) & 0x3F));
        }
        return at + length;
    }
}
