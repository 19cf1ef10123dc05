package dev.dialtap.internal.privacy.inline;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.content.FilePlace;
import dev.dialtap.internal.protocol.json.JsonSyntax;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A string that may be a file, buffered until it proves to be a file or text. Only its first bytes are kept. */
final class Candidate {
    static final int MAX_HELD_BYTES = 128 * 1024;

    static final byte[] GAP = BodyText.CUT_MARK.getBytes(StandardCharsets.US_ASCII);
    private static final String SCHEME = "data:";
    private static final int MAX_HEAD = 256;
    private static final int UNICODE_ESCAPE_BYTES = 6;
    private static final boolean[] IS_BASE64 = new boolean[256];

    static {
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_"
                .chars()
                .forEach(digit -> IS_BASE64[digit] = true);
    }

    private enum State {
        /** In what may be a data URL, before its comma. */
        HEAD,
        BASE64,
        TEXT
    }

    final FilePlace place;
    final String path;
    final Level level;

    private final ByteBuilder held = new ByteBuilder();
    // The bytes of the current character, kept together so that the >> marker never splits an escape.
    private final ByteBuilder character = new ByteBuilder();
    private final StringBuilder head = new StringBuilder();
    private State state = State.HEAD;
    private int headBytes;
    private long digits;
    private boolean overflowed;

    Candidate(FilePlace place, String path, Level level) {
        this.place = place;
        this.path = path;
        this.level = level;
    }

    static boolean isDigit(byte value) {
        return IS_BASE64[value & 0xFF];
    }

    /** Takes the string's next bytes, and returns the position after those it took. It stops once the string proves to be text. */
    int take(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && !isText()) {
            if (state == State.BASE64 && character.length() == 0 && isDigit(bytes[at])) {
                at = takeDigits(bytes, at, to);
            } else {
                character.add((char) bytes[at++]);
                takeCharacterIfWhole();
            }
        }
        return at;
    }

    boolean isText() {
        return state == State.TEXT;
    }

    boolean hasData() {
        return digits > 0;
    }

    long size() {
        return digits * 3 / 4;
    }

    long heldBytes() {
        return held.array().length;
    }

    /** The media type in a data URL, or null for bare base64. */
    @Nullable
    String mediaType() {
        return head.isEmpty() ? null : head.substring(SCHEME.length());
    }

    /** Writes what stays of a file: the start of its data URL, or nothing. */
    void writeAsFile(ByteSink out) {
        out.write(held.array(), 0, headBytes);
    }

    /** Writes the string so far, with {@code >>} in place of the base64 that did not fit in memory. */
    void writeAsText(ByteSink out) {
        out.write(held.array(), 0, held.length());
        out.write(GAP, 0, overflowed ? GAP.length : 0);
        out.write(character.array(), 0, character.length());
    }

    private int takeDigits(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && isDigit(bytes[at])) {
            at++;
        }
        digits += at - from;
        int count = overflowed ? 0 : Math.min(at - from, MAX_HELD_BYTES - held.length());
        overflowed |= count < at - from;
        held.add(bytes, from, from + count);
        return at;
    }

    private void takeCharacterIfWhole() {
        byte[] bytes = character.array();
        int length = character.length();
        if (bytes[0] == '\\' && (length == 1 || (bytes[1] == 'u' && length < UNICODE_ESCAPE_BYTES))) {
            return;
        }
        char meant = length == 1 ? (char) (bytes[0] & 0xFF) : JsonSyntax.unescape(bytes, length);
        // An invalid escape stands for its letter, as in a lenient parser.
        state = after(meant == '\\' ? (char) (bytes[1] & 0xFF) : meant);
        if (!isText()) {
            overflowed |= length > MAX_HELD_BYTES - held.length();
            held.add(bytes, 0, overflowed ? 0 : length);
            character.clear();
        }
    }

    private State after(char next) {
        if (state == State.HEAD && (head.length() >= SCHEME.length() || SCHEME.charAt(head.length()) == next)) {
            return afterInHead(next);
        }
        if (state == State.HEAD) {
            if (place.needsDataUrl()) {
                return State.TEXT;
            }
            // The letters that looked like the start of "data:" were base64.
            digits = head.length();
            head.setLength(0);
        }
        boolean digit = next < IS_BASE64.length && IS_BASE64[next];
        digits += digit ? 1 : 0;
        return digit || next == '=' || next == '\n' || next == '\r' ? State.BASE64 : State.TEXT;
    }

    private State afterInHead(char next) {
        if (next != ',') {
            head.append(next);
            return head.length() < MAX_HEAD ? State.HEAD : State.TEXT;
        }
        headBytes = held.length() + character.length();
        return head.toString().toLowerCase(Locale.ROOT).endsWith(";base64") ? State.BASE64 : State.TEXT;
    }
}
