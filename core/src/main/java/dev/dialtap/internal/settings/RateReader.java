package dev.dialtap.internal.settings;

import dev.dialtap.internal.billing.PriceSettings;
import dev.dialtap.internal.billing.RateField;
import dev.dialtap.internal.billing.RateRule;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one rate: a number, or a decision tree whose members are keys below the rate's own. */
final class RateReader {
    private static final int MAX_DEPTH = 16;
    // A dollar rate above these limits draws a warning. Settings are per unit, but vendors quote per million tokens or
    // per thousand calls.
    private static final BigDecimal MAX_USUAL_TOKEN_RATE = new BigDecimal("0.001");
    private static final BigDecimal MAX_USUAL_UNIT_RATE = BigDecimal.ONE;

    private final SettingsReader reader;
    private final String currency;

    RateReader(SettingsReader reader, String currency) {
        this.reader = reader;
        this.currency = currency;
    }

    /** A number of 0 or more. */
    Optional<BigDecimal> number(String key, String what, String example) {
        return reader.ifSet(key, value -> {
            BigDecimal number = value.decimal(example);
            if (number.signum() < 0) {
                throw value.refuse("Write " + what + " of 0 or more.");
            }
            return number;
        });
    }

    @Nullable
    RateRule fixed(String key, boolean perToken) {
        BigDecimal rate = (perToken ? number(key, "a price per token", "0.0000025") : number(key, "a price", "0.01"))
                .orElse(null);
        if (rate == null) {
            return null;
        }
        if (currency.equals(PriceSettings.USD)
                && rate.compareTo(perToken ? MAX_USUAL_TOKEN_RATE : MAX_USUAL_UNIT_RATE) > 0) {
            String problem = perToken
                    ? "is the price of one token. If it is the price of a million, write "
                    : "is the price of one unit. If it is the price of a thousand, write ";
            reader.warn(
                    reader.value(key).orElseThrow(),
                    problem + PrintableText.ofValue(rate.movePointLeft(perToken ? 6 : 3)) + ".");
        }
        return new RateRule.Fixed(rate);
    }

    @Nullable
    RateRule fixedOrTree(String key) {
        return fixedOrTree(key, 0);
    }

    boolean isTree(String key) {
        return Stream.of(".test", ".ifTrue", ".ifFalse")
                .anyMatch(part -> reader.lookup().hasKeysUnder(key + part));
    }

    private @Nullable RateRule fixedOrTree(String key, int depth) {
        RateRule fixed = fixed(key, true);
        if (!isTree(key)) {
            return fixed;
        }
        if (fixed != null) {
            throw reader.refuse(key, "It is also set as a decision tree: keep one of the two.");
        }
        SettingValue field = required(key + ".test.field");
        if (depth == MAX_DEPTH) {
            throw field.refuse("A decision tree may be " + MAX_DEPTH + " tests deep.");
        }
        SettingValue operator = required(key + ".test.operator");
        return new RateRule.Choice(
                field(field),
                RateRule.Operator.of(operator.text())
                        .orElseThrow(() -> operator.refuse("Write ==, !=, <, <=, > or >=.")),
                required(key + ".test.value").text(),
                fixedOrTree(key + ".ifTrue", depth + 1),
                fixedOrTree(key + ".ifFalse", depth + 1));
    }

    private @Nullable RateField field(SettingValue value) {
        RateField field = RateField.of(value.text()).orElse(null);
        if (field == null && !value.text().startsWith("$")) {
            throw value.refuse(
                    "Write promptTokens, cachedReadTokens, cachedWriteTokens, serviceTier, ttl or a JSONPath such as $.usage.speed.");
        }
        if (field == null) {
            reader.warn(
                    value,
                    "is a path that DialTap does not read. The test is false, and calls that reach it are flagged as unpriced.");
        }
        return field;
    }

    private SettingValue required(String key) {
        SettingValue value = reader.value(key)
                .orElseThrow(() -> new SettingsException("DialTap needs " + PrintableText.of(key)
                        + ". Each test of a decision tree has a field, an operator and a value."));
        reader.note(key, value.text());
        return value;
    }
}
