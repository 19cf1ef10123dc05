package dev.dialtap.sample.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonReader;
import jakarta.json.JsonValue;
import jakarta.json.spi.JsonProvider;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Optional;

/** JSON-P with its provider looked up once; {@code Json} does that on every call. */
public final class JsonText {
    private static final JsonProvider PROVIDER = JsonProvider.provider();

    private JsonText() {}

    public static String quote(String text) {
        return PROVIDER.createValue(text).toString();
    }

    public static JsonObjectBuilder object() {
        return PROVIDER.createObjectBuilder();
    }

    public static JsonArrayBuilder array() {
        return PROVIDER.createArrayBuilder();
    }

    public static Optional<JsonValue> parse(String json) {
        return parse(new ByteArrayInputStream(json.getBytes(UTF_8)));
    }

    /** Empty for what is not JSON, or is nested deeper than the provider reads. */
    public static Optional<JsonValue> parse(InputStream json) {
        try (JsonReader reader = PROVIDER.createReader(new InputStreamReader(json, UTF_8))) {
            return Optional.of(reader.readValue());
        } catch (RuntimeException malformed) {
            return Optional.empty();
        }
    }
}
