package dev.dialtap.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.dialtap.internal.body.BodyText;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Java record as a JSON object, leaving out the components that have their default. {@link RecordJsonReader} reads it back. Every call's
 * record passes here on its way to the journal, so each class is inspected once.
 */
final class RecordJsonWriter {
    private static final ClassValue<List<Component>> COMPONENTS = new ClassValue<>() {
        @Override
        protected List<Component> computeValue(Class<?> type) {
            return Stream.of(type.getRecordComponents()).map(Component::of).toList();
        }
    };

    private record Component(
            SerializedString name,
            Method accessor,
            @Nullable Object absent) {
        static Component of(RecordComponent component) {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return new Component(
                    new SerializedString(component.getName()), accessor, RecordJsonReader.absent(component.getType()));
        }
    }

    private RecordJsonWriter() {}

    /** Final classes come first, since asking for an interface is slow when the answer is no. */
    static void write(@Nullable Object value, JsonGenerator json) throws IOException, ReflectiveOperationException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            json.writeString(text);
        } else if (value instanceof Record) {
            json.writeStartObject();
            for (Component component : COMPONENTS.get(value.getClass())) {
                Object member = component.accessor().invoke(value);
                Object absent = component.absent();
                if (absent == null ? member != null : !absent.equals(member)) {
                    json.writeFieldName(component.name());
                    write(member, json);
                }
            }
            json.writeEndObject();
        } else if (value instanceof Enum<?> constant) {
            json.writeString(constant.name());
        } else if (value instanceof Instant || value instanceof Duration || value instanceof BigDecimal) {
            json.writeString(value.toString());
        } else if (value instanceof Long number) {
            json.writeNumber(number);
        } else if (value instanceof Number || value instanceof Boolean) {
            json.writeObject(value);
        } else if (value instanceof BodyText text) {
            json.writeStartArray();
            // One character for each byte, since a body need not be UTF-8.
            json.writeString(new String(text.bytes(), 0, text.length(), ISO_8859_1));
            json.writeBoolean(text.isCut());
            json.writeEndArray();
        } else if (value instanceof Collection<?> elements) {
            json.writeStartArray();
            for (Object element : elements) {
                write(element, json);
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            writeMap(map, json);
        } else {
            throw new IllegalStateException("Cannot store a " + value.getClass().getName());
        }
    }

    private static void writeMap(Map<?, ?> map, JsonGenerator json) throws IOException, ReflectiveOperationException {
        json.writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (entry.getValue() != null) {
                json.writeFieldName(entry.getKey() instanceof Enum<?> key ? key.name() : (String) entry.getKey());
                write(entry.getValue(), json);
            }
        }
        json.writeEndObject();
    }
}
