package dev.dialtap.internal.privacy.mask;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.json.ByteSearch;

/** A range of UTF-8 bytes. Positions are those in the whole array, and every byte outside the range reads as 0. */
final class Text {
    final byte[] bytes;
    final int from;
    final int to;

    Text(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
    }

    static Text of(BodyText body) {
        return new Text(body.bytes(), 0, body.length());
    }

    Text part(int start, int end) {
        return new Text(bytes, start, end);
    }

    int length() {
        return to - from;
    }

    byte at(int position) {
        return position >= from && position < to ? bytes[position] : 0;
    }

    boolean is(int position, int classes) {
        return Ascii.is(at(position), classes);
    }

    boolean isAll(int classes) {
        return skip(classes, from) == to;
    }

    int skip(int classes, int position) {
        return Ascii.skip(classes, bytes, position, to);
    }

    /** Passes over at most {@code limit} bytes. */
    int skip(int classes, int position, int limit) {
        return Ascii.skip(classes, bytes, position, Math.min(to, position + limit));
    }

    int next(char wanted, int position) {
        return ByteSearch.indexOf(wanted, bytes, position, to);
    }

    int nextDigit(int position) {
        return Ascii.nextDigit(bytes, position, to);
    }

    boolean has(String ascii, int position) {
        for (int index = 0; index < ascii.length(); index++) {
            if (at(position + index) != ascii.charAt(index)) {
                return false;
            }
        }
        return true;
    }

    boolean hasInAnyCase(String lowerCase, int position) {
        for (int index = 0; index < lowerCase.length(); index++) {
            if (Character.toLowerCase(at(position + index)) != lowerCase.charAt(index)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a word starts here: no letter or digit precedes the position, other than those of a percent escape. */
    boolean startsWord(int position) {
        return !is(position - 1, Ascii.ALPHANUMERIC)
                || (at(position - 3) == '%' && is(position - 2, Ascii.DIGIT) && is(position - 1, Ascii.HEX));
    }

    /** The length of a space or hyphen between groups of digits, as people type or paste it; 0 if there is none. */
    int separatorLength(int position) {
        byte first = at(position);
        if (first == ' ' || first == '-') {
            return 1;
        }
        if (first == (byte) 0xC2 && at(position + 1) == (byte) 0xA0) {
            return 2;
        }
        // U+2000 to U+2014 are spaces and dashes, and U+202F is the narrow space.
        boolean punctuation = first == (byte) 0xE2 && at(position + 1) == (byte) 0x80;
        return punctuation && (at(position + 2) <= (byte) 0x94 || at(position + 2) == (byte) 0xAF) ? 3 : 0;
    }

    /** Whether the digits from {@code start} to {@code end} are not part of a word, a decimal or a longer code. */
    boolean standsAlone(int start, int end) {
        return startsWord(start)
                && !is(end, Ascii.ALPHANUMERIC)
                && !(is(start - 1, Ascii.DOT | Ascii.JOINER) && is(start - 2, Ascii.DIGIT))
                && !(is(end, Ascii.DOT | Ascii.JOINER) && is(end + 1, Ascii.DIGIT));
    }

    long hash(long seed) {
        long hash = seed;
        for (int at = from; at < to; at++) {
            hash = hash * 131 + bytes[at];
        }
        return hash;
    }

    String ascii(int start, int end) {
        return new String(bytes, start, end - start, ISO_8859_1);
    }
}
