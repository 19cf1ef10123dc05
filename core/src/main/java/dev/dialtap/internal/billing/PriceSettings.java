package dev.dialtap.internal.billing;

import dev.dialtap.internal.billing.catalog.CatalogSource;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where prices come from.
 *
 * @param catalog null if there is none
 * @param discounts the share taken off list prices and stated costs, by the provider's id
 * @param freeUsage the names in lower case of unknown usage that the operator knows to be free
 */
public record PriceSettings(
        DeploymentPrices prices,
        @Nullable CatalogSource catalog,
        String currency,
        Map<String, BigDecimal> discounts,
        Set<String> freeUsage) {
    /** The currency of the built-in catalogue and of the costs that vendors state. */
    public static final String USD = "USD";

    /** The {@code pricing.<deployment>} settings. */
    public interface DeploymentPrices {
        /** The deployment's price at that time, which may have no rates yet. Empty only if it has no price settings at all. */
        Optional<Price> find(String deployment, Instant time);
    }

    public Price priceOf(@Nullable String deployment, Instant time) {
        return deployment == null ? Price.NONE : prices.find(deployment, time).orElse(Price.NONE);
    }

    /** Whether the operator has declared this usage member free, or an object that holds it. */
    boolean isFree(String name) {
        String path = name.toLowerCase(Locale.ROOT) + ".";
        return freeUsage.stream().anyMatch(free -> path.startsWith(free + "."));
    }
}
