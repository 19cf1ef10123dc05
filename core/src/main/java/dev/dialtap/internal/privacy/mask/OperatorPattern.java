package dev.dialtap.internal.privacy.mask;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.nio.CharBuffer;
import java.util.function.IntUnaryOperator;

/**
 * An operator's pattern from the settings. RE2/J is linear only for one match, so reads are limited to keep the search
 * for all matches linear too.
 */
record OperatorPattern(String kind, Pattern pattern) implements Recogniser {
    private static final int READS_PER_CHARACTER = 64;

    @Override
    public void find(Text text, Matches matches) {
        Matcher matcher = pattern.matcher(new Metered(decode(text), kind));
        BytePositions positions = new BytePositions(text);
        while (matcher.find()) {
            if (matcher.end() > matcher.start()) {
                int start = positions.applyAsInt(matcher.start());
                matches.add(start, positions.applyAsInt(matcher.end()), kind);
            }
        }
    }

    /** Decodes UTF-8. Each invalid byte becomes one character, so that positions can be mapped back to bytes. */
    private static CharBuffer decode(Text text) {
        char[] characters = new char[text.length()];
        int count = 0;
        for (int at = text.from; at < text.to; ) {
            int length = sequenceLength(text, at);
            int code = length > 1 ? text.at(at) & (0xFF >> (length + 1)) : text.at(at) < 0 ? 0xFFFD : text.at(at);
            for (int next = at + 1; next < at + length; next++) {
                code = code << 6 | (text.at(next) & 0x3F);
            }
            if (length == 4) {
                characters[count++] = Character.highSurrogate(code);
            }
            characters[count++] = length == 4 ? Character.lowSurrogate(code) : (char) code;
            at += length;
        }
        return CharBuffer.wrap(characters, 0, count);
    }

    private static int sequenceLength(Text text, int at) {
        int length = Integer.numberOfLeadingZeros(~text.at(at) << 24);
        for (int next = at + 1; next < at + length; next++) {
            if (length > 4 || (text.at(next) & 0xC0) != 0x80) {
                return 1;
            }
        }
        return Math.max(1, length);
    }

    private static final class BytePositions implements IntUnaryOperator {
        private final Text text;
        private int characters;
        private int at;

        BytePositions(Text text) {
            this.text = text;
            at = text.from;
        }

        @Override
        public int applyAsInt(int character) {
            while (characters < character) {
                int length = sequenceLength(text, at);
                characters += length == 4 ? 2 : 1;
                at += length;
            }
            return at;
        }
    }

    /**
     * Counts reads against the budget. A pattern such as {@code a.*z|a} reads to the end of the text for each of its
     * matches.
     */
    private static final class Metered implements CharSequence {
        private final CharBuffer characters;
        private final String kind;
        private long readsLeft;

        Metered(CharBuffer characters, String kind) {
            this.characters = characters;
            this.kind = kind;
            readsLeft = (characters.length() + 1024L) * READS_PER_CHARACTER;
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw new MaskingLimitException("the pattern " + kind + " reads too far past its matches");
            }
            return characters.get(index);
        }

        @Override
        public int length() {
            return characters.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return characters.subSequence(start, end);
        }

        @Override
        public String toString() {
            return characters.toString();
        }
    }
}
