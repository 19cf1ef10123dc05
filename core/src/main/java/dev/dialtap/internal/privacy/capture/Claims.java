package dev.dialtap.internal.privacy.capture;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A caller's claims, read by name or by path. */
final class Claims {
    // JSON-P types are recognised by name, since the core does not link to Jakarta. Their toString() returns JSON.
    private static final ClassValue<Boolean> IS_JSON_P_SCALAR = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return !Map.class.isAssignableFrom(type)
                    && !List.class.isAssignableFrom(type)
                    && (type.getName().equals("jakarta.json.JsonValue")
                            || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                                    .anyMatch(this::get));
        }
    };

    private final Map<String, Object> values = new LinkedHashMap<>();

    /** Merges both sets of claims. On a name clash the token's claim wins, because it was verified. */
    Claims(Map<String, ?> token, Map<String, ?> stated) {
        token.forEach(this::add);
        stated.forEach(this::add);
    }

    /**
     * Converts a JSON-P scalar to a plain Java value, and a Java array to a list. JSON-P's containers already are maps
     * and lists.
     */
    static @Nullable Object plain(@Nullable Object value) {
        if (value != null && IS_JSON_P_SCALAR.get(value.getClass())) {
            return scalar(value.toString());
        }
        return value instanceof Object[] array ? Arrays.asList(array) : value;
    }

    private static @Nullable Object scalar(String json) {
        try (JsonParser parser = ClaimsJson.JSON.createParser(json)) {
            return switch (parser.nextToken()) {
                case VALUE_STRING -> parser.getText();
                case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
                case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
                default -> null;
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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

    /** A claim as an id. It may be a number, because some providers number their users. */
    static @Nullable String identifier(@Nullable Object claim) {
        return claim instanceof String || claim instanceof Number ? claim.toString() : null;
    }

    /**
     * The claim at a dotted path. A name may itself contain dots, as a URL does, so the whole path is tried as a name
     * first.
     */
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
