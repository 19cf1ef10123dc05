package dev.dialtap.cli.read;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.dialtap.internal.billing.usage.Counts;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Jackson's configuration for log lines: null counts as absent, and unknown members such as bodies are skipped. */
final class LineMapper {
    static final JsonMapper WITH_ITEMS = builder().build();

    /** Faster, because it skips a bill's items and inputs. */
    static final JsonMapper WITHOUT_ITEMS = builder()
            .withConfigOverride(
                    BillingMember.class,
                    billing -> billing.setIgnorals(JsonIgnoreProperties.Value.forIgnoredProperties("items", "inputs")))
            .build();

    private static final long MAX_COUNT = 100 * Counts.MAX;

    /** Limits an amount's exponent, since adding one such as 1e999999999 would take for ever. */
    private static final int MAX_SCALE = 400;

    private static final Map<Class<?>, String> TYPE_NAMES = Map.of(
            Long.class, "a count",
            BigDecimal.class, "an amount of money",
            String.class, "a text",
            boolean.class, "true or false");

    private LineMapper() {}

    /** Says why Jackson refused a line. Jackson's own messages would quote the line, which may hold a prompt. */
    static DamagedLineException explain(JsonProcessingException fault) {
        if (fault instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
            String member = mismatch.getPath().stream()
                    .map(JsonMappingException.Reference::getFieldName)
                    .filter(Objects::nonNull)
                    .reduce("content", (outer, inner) -> inner);
            Class<?> type = mismatch.getTargetType();
            return new DamagedLineException("its " + member + " is not "
                    + TYPE_NAMES.getOrDefault(type, List.class.isAssignableFrom(type) ? "a list" : "an object"));
        }
        Throwable cause = Objects.requireNonNullElse(fault.getCause(), fault);
        if (cause instanceof StreamConstraintsException) {
            return new DamagedLineException("a member that is no body is too long or too deeply nested");
        }
        return new DamagedLineException(
                cause instanceof JsonEOFException ? "it breaks off" : "it is not whole, valid JSON in UTF-8");
    }

    private static JsonMapper.Builder builder() {
        JsonFactory factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                // Callers choose the names of headers and tags, and must not be able to make a line unreadable.
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                // An invalid escape in a body must not make the entry unreadable.
                .enable(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
                .build();
        return JsonMapper.builder(factory)
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .visibility(PropertyAccessor.FIELD, Visibility.NON_PRIVATE)
                .defaultSetterInfo(JsonSetter.Value.construct(Nulls.SKIP, Nulls.SKIP))
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .addModule(new SimpleModule()
                        .addDeserializer(long.class, new CountReader())
                        .addDeserializer(Long.class, new CountReader())
                        .addDeserializer(BigDecimal.class, new AmountReader()));
    }

    private static final class CountReader extends JsonDeserializer<Long> {
        @Override
        public Long deserialize(JsonParser json, DeserializationContext context) throws IOException {
            // Accept 30.0 for 30, as data frame tools write it. A double holds every count exactly.
            double count = json.currentToken().isNumeric() ? json.getDoubleValue() : -1;
            if (count < 0 || count > (double) MAX_COUNT || count != Math.rint(count)) {
                throw MismatchedInputException.from(json, Long.class, "no count");
            }
            return (long) count;
        }
    }

    private static final class AmountReader extends JsonDeserializer<BigDecimal> {
        @Override
        public BigDecimal deserialize(JsonParser json, DeserializationContext context) throws IOException {
            if (!json.currentToken().isNumeric()
                    || Math.abs((long) json.getDecimalValue().scale()) > MAX_SCALE) {
                throw MismatchedInputException.from(json, BigDecimal.class, "no amount");
            }
            return json.getDecimalValue();
        }
    }
}
