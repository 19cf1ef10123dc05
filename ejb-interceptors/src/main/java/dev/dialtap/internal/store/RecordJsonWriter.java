package dev.dialtap.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dialtap.internal.body.BodyText;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a Java record as a JSON object, leaving out null components. {@link RecordJsonReader} reads it back. */
final class RecordJsonWriter {
    private RecordJsonWriter() {}

    static void write(Object value, JsonGenerator json) throws IOException, ReflectiveOperationException {
        if (value instanceof Record) {
            json.writeStartObject();
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                member(component.getName(), accessor.invoke(value), json);
            }
            json.writeEndObject();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                member(
                        entry.getKey() instanceof Enum<?> key ? key.name() : (String) entry.getKey(),
                        entry.getValue(),
                        json);
            }
            json.writeEndObject();
        } else if (value instanceof Collection<?> elements) {
            json.writeStartArray();
            for (Object element : elements) {
                write(element, json);
            }
            json.writeEndArray();
        } else if (value instanceof BodyText text) {
            json.writeStartArray();
            // One character for each byte, since a body need not be UTF-8.
            json.writeString(new String(text.bytes(), 0, text.length(), ISO_8859_1));
            json.writeBoolean(text.isCut());
            json.writeEndArray();
        } else if (value instanceof Enum<?> constant) {
            json.writeString(constant.name());
        } else if (value instanceof Instant || value instanceof Duration || value instanceof BigDecimal) {
            json.writeString(value.toString());
        } else {
            // Without a codec, Jackson takes strings, numbers and booleans, and refuses any other type.
            json.writeObject(value);
        }
    }

    private static void member(String name, @Nullable Object value, JsonGenerator json)
            throws IOException, ReflectiveOperationException {
        if (value != null) {
            json.writeFieldName(name);
            write(value, json);
        }
    }
}
