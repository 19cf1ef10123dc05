package dev.dialtap.internal.protocol.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import java.io.IOException;
import java.util.HexFormat;

/** Decodes, escapes and validates single JSON values. */
public final class JsonSyntax {
    static final byte[] NULL = "null".getBytes(UTF_8);

    private static final String ESCAPE_LETTERS = "\"\\/bfnrt";

    // With its defaults, Jackson would retain callers' member names, and keep its buffers in thread locals of the
    // container's threads.
    private static final JsonFactory JACKSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .recyclerPool(JsonRecyclerPools.newBoundedPool(8))
            .build();

    private JsonSyntax() {}

    public static boolean isValue(String json) {
        try (JsonParser parser = JACKSON.createParser(json)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }

    static boolean hasEscape(byte[] bytes, int from, int to) {
        return ByteSearch.indexOf('\\', bytes, from, to) < to;
    }

    /** The text of the bytes between a string's quotes. */
    public static String decode(byte[] bytes, int from, int to) {
        if (!hasEscape(bytes, from, to)) {
            return new String(bytes, from, to - from, UTF_8);
        }
        ByteBuilder string = new ByteBuilder(to - from + 2);
        writeString(bytes, from, to, string);
        try (JsonParser parser = JACKSON.createParser(string.toString())) {
            parser.nextToken();
            return parser.getText();
        } catch (IOException beyondJacksonsLimit) {
            return new String(bytes, from, to - from, UTF_8);
        }
    }

    /** The character that the one escape in these bytes stands for; a backslash if the escape is invalid. */
    public static char unescape(byte[] escape, int length) {
        if (!isEscape(escape, 1, length)) {
            return '\\';
        }
        return escape[1] == 'u'
                ? (char) HexFormat.fromHexDigits(new String(escape, 2, 4, UTF_8))
                : "\"\\/\b\f\n\r\t".charAt(ESCAPE_LETTERS.indexOf(escape[1]));
    }

    static void writeName(String name, ByteBuilder out) {
        out.add('"');
        out.add(escape(name));
        out.add('"');
        out.add(':');
    }

    /** The text with JSON's escapes, without quotes. */
    static byte[] escape(String text) {
        // A round trip through UTF-8 replaces a lone surrogate, which has no encoding, with a question mark.
        String whole = new String(text.getBytes(UTF_8), UTF_8);
        StringBuilder escaped = new StringBuilder(whole.length());
        JsonStringEncoder.getInstance().quoteAsString(whole, escaped);
        return escaped.toString().getBytes(UTF_8);
    }

    /**
     * Writes already escaped bytes in quotes. A bare control character or stray backslash is escaped, to keep the JSON
     * valid.
     */
    static void writeString(byte[] bytes, int from, int to, ByteBuilder out) {
        out.add('"');
        int written = from;
        int at = from;
        while (at < to) {
            byte b = bytes[at];
            if (b != '\\' && (b < 0 || b >= ' ')) {
                at++;
            } else if (b == '\\' && isEscape(bytes, at + 1, to)) {
                at += 2;
            } else {
                out.add(bytes, written, at);
                out.add(JsonStringEncoder.getInstance().quoteAsUTF8(Character.toString(b)));
                written = ++at;
            }
        }
        out.add(bytes, written, to);
        out.add('"');
    }

    private static boolean isEscape(byte[] bytes, int at, int to) {
        if (at == to || bytes[at] != 'u') {
            return at < to && ESCAPE_LETTERS.indexOf(bytes[at]) >= 0;
        }
        int digits = 0;
        while (digits < 4 && at + digits + 1 < to && HexFormat.isHexDigit(bytes[at + digits + 1])) {
            digits++;
        }
        return digits == 4;
    }
}
