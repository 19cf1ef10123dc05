package dev.dialtap.internal.capture;

import jakarta.json.JsonNumber;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A caller's claims, read by name or by path. */
final class Claims {
    private final Map<String, Object> values = new LinkedHashMap<>();

    /** The token's claims win, since they were verified. The application's only add to them. */
    Claims(Map<String, ?> token, Map<String, ?> stated) {
        token.forEach(this::add);
        stated.forEach(this::add);
    }

    /** A JSON-P scalar or an array as the plain Java value; JSON-P's objects and arrays already are maps and lists. */
    static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof JsonValue json) {
            return switch (json.getValueType()) {
                case STRING -> ((JsonString) json).getString();
                case NUMBER -> ((JsonNumber) json).bigDecimalValue();
                case TRUE -> true;
                case FALSE -> false;
                case NULL -> null;
                case OBJECT, ARRAY -> json;
            };
        }
        return value instanceof Object[] array ? Arrays.asList(array) : value;
    }

    Map<String, Object> topLevel() {
        return values;
    }

    @Nullable
    Object at(String path) {
        return at(values, path);
    }

    @Nullable
    String string(@Nullable String path) {
        return path != null && at(path) instanceof String text ? text : null;
    }

    /** Some providers number their users. */
    static @Nullable String identifier(@Nullable Object claim) {
        return claim instanceof String || claim instanceof Number ? claim.toString() : null;
    }

    /** A name may itself hold dots, as a URL does, so the literal name is tried first and then each dot in turn. */
    private static @Nullable Object at(Map<?, ?> object, String path) {
        Object found = plain(object.get(path));
        for (int dot = path.indexOf('.'); found == null && dot >= 0; dot = path.indexOf('.', dot + 1)) {
            if (object.get(path.substring(0, dot)) instanceof Map<?, ?> inner) {
                found = at(inner, path.substring(dot + 1));
            }
        }
        return found;
    }

    private void add(@Nullable String name, @Nullable Object claim) {
        Object value = plain(claim);
        if (name != null && value != null && !name.equals("raw_token")) {
            values.putIfAbsent(name, value);
        }
    }
}
