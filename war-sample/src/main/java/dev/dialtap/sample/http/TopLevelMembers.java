package dev.dialtap.sample.http;

import jakarta.json.JsonString;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Finds where members of a JSON object lie in its bytes, and judges nothing else. JSON-P gives no byte positions, and
 * would copy each prompt and image into a buffer several times its size.
 */
final class TopLevelMembers {
    private static final int LONGEST_NAME = 100;

    private final IntUnaryOperator bytes;
    private final int length;

    /** From a value's first byte to just after its last. */
    record Span(int start, int end) {}

    TopLevelMembers(IntUnaryOperator bytes, int length) {
        this.bytes = bytes;
        this.length = length;
    }

    /** As far as the body is an object. Of a repeated name the last counts, as it does for the upstreams. */
    Map<String, Span> find(Set<String> wanted) {
        Map<String, Span> found = new HashMap<>();
        int position = skipSpace(at(0) == 0xEF ? 3 : 0);
        for (int separator = '{'; at(position) == separator; separator = ',') {
            int nameStart = skipSpace(position + 1);
            int nameEnd = valueEnd(nameStart);
            int colon = skipSpace(nameEnd);
            if (at(nameStart) != '"' || at(colon) != ':') {
                break;
            }
            int start = skipSpace(colon + 1);
            Span value = new Span(start, valueEnd(start));
            name(nameStart, nameEnd).filter(wanted::contains).ifPresent(name -> found.put(name, value));
            position = skipSpace(value.end());
        }
        return found;
    }

    private Optional<String> name(int start, int end) {
        if (end - start > LONGEST_NAME) {
            return Optional.empty();
        }
        String quoted = new String(IntStream.range(start, end).map(this::at).toArray(), 0, end - start);
        return quoted.contains("\\")
                ? JsonText.parse(quoted).map(name -> ((JsonString) name).getString())
                : Optional.of(quoted.substring(1, quoted.length() - 1));
    }

    private int valueEnd(int start) {
        int depth = 0;
        int position = start;
        while (position < length) {
            int next = at(position);
            if (depth == 0 && (next == ',' || next == ':' || next == '}' || next == ']' || next <= ' ')) {
                break;
            }
            depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
            position = next == '"' ? stringEnd(position) : position + 1;
        }
        return position;
    }

    private int stringEnd(int quote) {
        int position = quote + 1;
        for (int next; position < length && (next = at(position)) != '"'; ) {
            position += next == '\\' ? 2 : 1;
        }
        return Math.min(length, position + 1);
    }

    private int skipSpace(int start) {
        int position = start;
        while (position < length && at(position) <= ' ') {
            position++;
        }
        return position;
    }

    private int at(int position) {
        return position < length ? bytes.applyAsInt(position) & 0xFF : -1;
    }
}
