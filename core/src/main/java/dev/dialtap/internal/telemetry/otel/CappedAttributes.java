package dev.dialtap.internal.telemetry.otel;

import dev.dialtap.internal.util.Texts;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds attributes within the caps, leaving out what is missing or blank. */
final class CappedAttributes {
    private static final int MAX_CHARACTERS = 256;
    private static final int MAX_ELEMENTS = 32;

    private final AttributesBuilder attributes = Attributes.builder();

    void text(AttributeKey<String> key, @Nullable String value) {
        if (value != null && !value.isBlank()) {
            attributes.put(key, cut(value));
        }
    }

    void texts(AttributeKey<List<String>> key, List<String> values) {
        List<String> kept = values.stream()
                .filter(value -> !value.isBlank())
                .limit(MAX_ELEMENTS)
                .map(CappedAttributes::cut)
                .toList();
        if (!kept.isEmpty()) {
            attributes.put(key, kept);
        }
    }

    <T> void value(AttributeKey<T> key, @Nullable T value) {
        if (value != null) {
            attributes.put(key, value);
        }
    }

    Attributes build() {
        return attributes.build();
    }

    static String cut(String value) {
        return Texts.cut(value, MAX_CHARACTERS, "");
    }
}
