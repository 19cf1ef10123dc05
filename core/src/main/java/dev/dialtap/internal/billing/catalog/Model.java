package dev.dialtap.internal.billing.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A model of a catalogue.
 *
 * @param disputed whether other price lists disagree with these prices
 * @param maxInput the most input tokens that these prices surely cover. Above it, a long-context rate that they lack
 *     may apply
 */
record Model(String id, NameRule rule, Prices prices, boolean disputed, long maxInput) {
    /**
     * All of a model's price sets.
     *
     * @param standard never empty
     * @param variants rates that replace the standard ones for a tier, a speed or a region
     */
    record Prices(List<PriceSet> standard, List<PriceSet> variants, List<PriceSet> multipliers) {}

    /** Whether the name is this model's id or a listed alias, with or without a date or version. */
    boolean isKnownAs(String name) {
        if (!rule.matches().test(name)) {
            return false;
        }
        String base = ModelNames.base(name);
        return rule.bases().contains(base)
                || base.equals(ModelNames.base(id.toLowerCase(Locale.ROOT)))
                || rule.wholeNames().test(name);
    }

    /** The model as a reseller offers it, without the maker's prices for tiers and regions. */
    Model resold() {
        return new Model(id, rule, new Prices(prices.standard, List.of(), List.of()), disputed, maxInput);
    }

    /**
     * This model from a user's catalogue, with the built-in model's multipliers and tool fees added, but not its
     * variants.
     */
    Model over(Model builtin) {
        Map<String, Rate> fees = new HashMap<>(builtin.latestRates());
        fees.keySet().removeIf(key -> !key.endsWith("searches_kcount") && !key.endsWith("executions_kcount"));
        Prices merged = new Prices(
                prices.standard.stream().map(set -> set.withFallback(fees)).toList(),
                prices.variants,
                Stream.concat(prices.multipliers.stream(), builtin.prices.multipliers.stream())
                        .toList());
        return new Model(
                id,
                rule,
                merged,
                disputed,
                longContextStart() == Long.MAX_VALUE ? builtin.longContextStart() : Long.MAX_VALUE);
    }

    /** Whether this model's id is the other model's id, with or without its version. Aliases do not count. */
    boolean isSameAs(Model other) {
        return id.equalsIgnoreCase(other.id) || id.equalsIgnoreCase(ModelNames.base(other.id));
    }

    Model withNamesOf(Model other) {
        return new Model(other.id, other.rule, prices, disputed, maxInput);
    }

    private Map<String, Rate> latestRates() {
        return prices.standard.get(prices.standard.size() - 1).rates();
    }

    private long longContextStart() {
        Rate input = latestRates().get("input_mtok");
        return input == null || input.tiers().isEmpty()
                ? Long.MAX_VALUE
                : input.tiers().get(0).start();
    }
}
