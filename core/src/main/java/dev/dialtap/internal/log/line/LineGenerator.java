package dev.dialtap.internal.log.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.dialtap.internal.protocol.body.BodyText;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON generator whose strings, whatever they hold, come out as strict UTF-8 on one line. */
final class LineGenerator {
    private static final JsonFactory JSON = JsonFactory.builder()
            // The default pool is a thread local, which would keep a stopped application's classes loaded.
            .recyclerPool(JsonRecyclerPools.newBoundedPool(8))
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private final LineBuffer out;
    private final JsonGenerator json;

    interface Members<T> {
        void write(T value, LineGenerator line) throws IOException;
    }

    interface Member<T> {
        void write(LineGenerator line, String name, T value) throws IOException;
    }

    LineGenerator(LineBuffer out) throws IOException {
        this.out = out;
        json = JSON.createGenerator(out);
        json.writeStartObject();
    }

    void open(String name) throws IOException {
        json.writeObjectFieldStart(name);
    }

    void close() throws IOException {
        json.writeEndObject();
    }

    /** Writes an array with an object for each element. */
    <T> void objects(String name, List<T> elements, Members<T> members) throws IOException {
        json.writeArrayFieldStart(name);
        for (T element : elements) {
            json.writeStartObject();
            members.write(element, this);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    /** Writes an array of strings, unless it is empty. */
    <T> void texts(String name, Collection<T> elements, Function<T, BodyText> text) throws IOException {
        if (!elements.isEmpty()) {
            json.writeArrayFieldStart(name);
            for (T element : elements) {
                element(text.apply(element));
            }
            json.writeEndArray();
        }
    }

    /** Writes an object with a member for each key, unless it is empty. */
    <T> void map(String name, Map<String, T> values, Member<T> member) throws IOException {
        if (!values.isEmpty()) {
            open(name);
            for (Map.Entry<String, T> value : values.entrySet()) {
                member.write(this, value.getKey(), value.getValue());
            }
            close();
        }
    }

    /** Like every method here that takes a nullable value, it writes no member for null. */
    void string(String name, @Nullable String value) throws IOException {
        if (value != null && isPrintableAscii(value)) {
            // Such text needs no TextEscaper, and so no flush of the generator.
            json.writeStringField(name, value);
        } else if (value != null) {
            text(name, BodyText.of(value));
        }
    }

    void constant(String name, @Nullable Enum<?> value) throws IOException {
        string(name, value == null ? null : nameOf(value));
    }

    static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    void text(String name, BodyText value) throws IOException {
        json.writeFieldName(name);
        element(value);
    }

    private void element(BodyText value) throws IOException {
        startRawValue();
        TextEscaper.write(value, out);
    }

    void rawJson(String name, @Nullable String value) throws IOException {
        if (value != null) {
            json.writeFieldName(name);
            startRawValue();
            out.write(value.getBytes(UTF_8));
        }
    }

    void number(String name, long value) throws IOException {
        json.writeNumberField(name, value);
    }

    void decimal(String name, @Nullable BigDecimal value) throws IOException {
        if (value != null) {
            json.writeFieldName(name);
            json.writeNumber(value.stripTrailingZeros().toPlainString());
        }
    }

    /** Writes no member for false. */
    void flag(String name, boolean holds) throws IOException {
        if (holds) {
            json.writeBooleanField(name, true);
        }
    }

    void finish() throws IOException {
        json.writeEndObject();
        json.close();
    }

    private static boolean isPrintableAscii(String text) {
        int at = 0;
        while (at < text.length() && text.charAt(at) >= ' ' && text.charAt(at) <= '~') {
            at++;
        }
        return at == text.length();
    }

    private void startRawValue() throws IOException {
        json.writeRawValue("");
        json.flush();
    }
}
