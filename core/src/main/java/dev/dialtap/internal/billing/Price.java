package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.REQUEST;

import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code pricing.<deployment>} sets for one period.
 *
 * @param rates for one unit of each quantity
 * @param multipliers on every token rate, by the name before {@code Multiplier} in the key, such as {@code flex}
 * @param discount the share of every amount that is taken off; null lets the provider's discount apply
 * @param relays whether the usage in the deployment's answers is that of its children; null if that is not set
 */
public record Price(
        Map<Quantity, RateRule> rates,
        Map<String, BigDecimal> multipliers,
        @Nullable LongContext longContext,
        @Nullable BigDecimal discount,
        CatalogName catalog,
        @Nullable Boolean relays) {
    public static final Price NONE = new Price(Map.of(), Map.of(), null, null, CatalogName.NONE, null);

    /** The multipliers on all of a call's input and output rates, once its input exceeds so many tokens. */
    public record LongContext(long tokens, BigDecimal input, BigDecimal output) {}

    /** The provider and the model whose list prices apply. Where one is null, the URL or the response decides. */
    public record CatalogName(
            @Nullable String provider, @Nullable String model) {
        public static final CatalogName NONE = new CatalogName(null, null);
    }

    /** Whether the deployment is billed by characters in place of tokens. */
    public boolean isPerCharacter() {
        return rates.containsKey(INPUT_CHARACTER) || rates.containsKey(OUTPUT_CHARACTER);
    }

    /** Whether the only rate is a fee per call, so that the catalogue still prices the usage. */
    boolean isFeeOnly() {
        return rates.size() == 1 && rates.containsKey(REQUEST);
    }

    boolean ratesUsage() {
        return !rates.isEmpty() && !isFeeOnly();
    }
}
