package dev.dialtap.internal.settings;

import static dev.dialtap.internal.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.usage.Quantity.OUTPUT_CHARACTER;
import static dev.dialtap.internal.usage.Quantity.REQUEST;

import dev.dialtap.internal.usage.Quantity;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code pricing.<deployment>} sets.
 *
 * @param rates for one unit of each quantity
 * @param multipliers on every token rate, by the name before {@code Multiplier} in the key, such as {@code flex}
 * @param discount the share of every amount that is taken off
 * @param catalogProvider the provider whose list prices apply
 * @param catalogModel the model whose list prices apply, whatever the answer calls it
 */
public record Price(
        Map<Quantity, RateRule> rates,
        Map<String, BigDecimal> multipliers,
        @Nullable LongContext longContext,
        BigDecimal discount,
        @Nullable String catalogProvider,
        @Nullable String catalogModel) {
    public static final Price NONE = new Price(Map.of(), Map.of(), null, BigDecimal.ZERO, null, null);

    /** The multipliers on all of a call's input and output rates, once its input exceeds so many tokens. */
    public record LongContext(long tokens, BigDecimal input, BigDecimal output) {}

    /** Whether all that it sets is a fee for each call, which leaves the price of the usage open. */
    public boolean isFeeOnly() {
        return rates.size() == 1 && rates.containsKey(REQUEST);
    }

    /** Whether the deployment is billed by characters in place of tokens. */
    public boolean isPerCharacter() {
        return rates.containsKey(INPUT_CHARACTER) || rates.containsKey(OUTPUT_CHARACTER);
    }
}
