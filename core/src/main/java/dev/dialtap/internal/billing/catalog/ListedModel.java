package dev.dialtap.internal.billing.catalog;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A model as one provider sells it. */
public final class ListedModel {
    private static final Modifier BATCH = new Modifier("processing", "batch");
    private static final BigDecimal HALF = new BigDecimal("0.5");

    private final String provider;
    private final Model model;
    private final String id;
    private final Set<Doubt> doubts = EnumSet.noneOf(Doubt.class);

    ListedModel(String provider, Model model, boolean knownName, boolean knownSeller) {
        if (!knownName) {
            doubts.add(Doubt.NAME);
        }
        if (!knownSeller) {
            doubts.add(Doubt.SELLER);
        }
        if (model.disputed()) {
            doubts.add(Doubt.PRICE);
        }
        this.provider = provider;
        this.model = model;
        id = provider + "/" + model.id();
    }

    public String provider() {
        return provider;
    }

    public String model() {
        return model.id();
    }

    /** Such as {@code openai/gpt-5}. */
    public String id() {
        return id;
    }

    public boolean has(Doubt doubt) {
        return doubts.contains(doubt);
    }

    public boolean isFree() {
        return model.prices().standard().stream().allMatch(set -> set.rates().isEmpty());
    }

    ListedModel fromUnknownSeller() {
        return new ListedModel(provider, model, !has(Doubt.NAME), false);
    }

    public ListRates rates(Instant time, List<Modifier> modifiers, long inputTokens) {
        Map<String, Rate> standard = standardRates(time);
        Map<String, BigDecimal> rates = new HashMap<>();
        List<Modifier> unlisted = new ArrayList<>(modifiers);
        for (PriceSet variant : model.prices().variants()) {
            if (variant.appliesTo(modifiers, time)) {
                variant.rates().forEach((key, rate) -> rates.putIfAbsent(key, rate.at(inputTokens)));
                if (!lacksLongContext(variant, standard, inputTokens)) {
                    unlisted.removeAll(variant.when());
                }
            }
        }
        boolean longContext = false;
        for (Map.Entry<String, Rate> rate : standard.entrySet()) {
            rates.putIfAbsent(rate.getKey(), rate.getValue().at(inputTokens));
            longContext |= rate.getValue().isLongContext(inputTokens);
        }
        for (PriceSet multiplier : model.prices().multipliers()) {
            // Only modifiers that are still unlisted count, so that one which a variant has priced is not applied
            // again.
            if (multiplier.appliesTo(unlisted, time)) {
                multiplyTokenRates(rates, multiplier.factor());
                unlisted.removeAll(multiplier.when());
            }
        }
        if (unlisted.contains(BATCH) && Makers.isHalfPriceInBatches(this)) {
            multiplyTokenRates(rates, HALF);
            unlisted.remove(BATCH);
        }
        if (inputTokens > model.maxInput()) {
            unlisted.add(new Modifier("context", "long"));
        }
        return new ListRates(rates, longContext, rates.isEmpty() ? List.of() : unlisted);
    }

    private static void multiplyTokenRates(Map<String, BigDecimal> rates, BigDecimal factor) {
        rates.replaceAll((key, rate) -> key.endsWith("_mtok") ? rate.multiply(factor) : rate);
    }

    /** The last price set whose constraint holds at that time, or else the first set. */
    private Map<String, Rate> standardRates(Instant time) {
        List<PriceSet> prices = model.prices().standard();
        int index = prices.size() - 1;
        while (index > 0 && !prices.get(index).constraint().holdsAt(time)) {
            index--;
        }
        return prices.get(index).rates();
    }

    /**
     * Whether the call is long enough for a long-context rate that the variant lacks, so that its flat rate would be
     * too low.
     */
    private static boolean lacksLongContext(PriceSet variant, Map<String, Rate> standard, long inputTokens) {
        Rate input = standard.get("input_mtok");
        Rate varied = variant.rates().get("input_mtok");
        return input != null
                && varied != null
                && input.isLongContext(inputTokens)
                && varied.tiers().isEmpty();
    }
}
