package dev.dialtap.internal.settings;

import dev.dialtap.internal.catalog.CatalogSource;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where prices come from.
 *
 * @param prices what is set for a deployment, if anything
 * @param catalog null if there is none
 */
public record PriceSettings(
        Function<String, Optional<Price>> prices, @Nullable CatalogSource catalog, String currency) {
    /** The currency of the built-in catalogue and of the costs that vendors state. */
    public static final String USD = "USD";
}
