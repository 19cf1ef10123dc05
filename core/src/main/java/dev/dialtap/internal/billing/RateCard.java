package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_SECOND;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE_1H;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.REQUEST;
import static dev.dialtap.internal.billing.usage.Quantity.SEARCH_UNIT;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;

import dev.dialtap.internal.billing.Billing.Source;
import dev.dialtap.internal.billing.Billing.Unpriced;
import dev.dialtap.internal.billing.catalog.Doubt;
import dev.dialtap.internal.billing.catalog.ListRates;
import dev.dialtap.internal.billing.catalog.Modifier;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageNotes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rates for one model's work: the deployment's own rates, with catalogue rates for the other quantities. */
final class RateCard {
    private static final Map<String, Quantity> BY_CATALOG_KEY = EnumSet.complementOf(EnumSet.of(TOTAL)).stream()
            .collect(Collectors.toUnmodifiableMap(Quantity::catalogKey, quantity -> quantity));
    /** Units that a model may be billed by in place of tokens. It is never billed by both for the same work. */
    private static final Set<Quantity> MEASURES =
            EnumSet.of(AUDIO_SECOND, INPUT_CHARACTER, OUTPUT_CHARACTER, SEARCH_UNIT);

    private final Work work;
    private final Price price;
    private final @Nullable Listing listing;
    private final Map<Quantity, BigDecimal> rates = new EnumMap<>(Quantity.class);
    private final Set<Quantity> own = EnumSet.noneOf(Quantity.class);
    private final Set<Quantity> guessed = EnumSet.noneOf(Quantity.class);
    /** The modifiers that the deployment has no multiplier for. */
    private final List<Modifier> unset = new ArrayList<>();
    /** The catalogue's price keys for this model that no protocol has a count for. */
    private final Set<String> uncounted = new TreeSet<>();

    private final @Nullable ListRates list;
    private BigDecimal multiplier = BigDecimal.ONE;

    RateCard(Work work, Price price, @Nullable Listing listing) {
        this.work = work;
        this.price = price;
        this.listing = listing;
        for (Modifier modifier : work.modifiers()) {
            BigDecimal factor = price.multipliers().get(Modifiers.setting(modifier));
            if (factor == null) {
                unset.add(modifier);
            } else {
                multiplier = multiplier.multiply(factor);
            }
        }
        list = listing == null
                ? null
                : listing.model().rates(work.call().target().time(), unset, contextTokens());
        takeOwnRates();
        if (list != null) {
            takeListRates(list);
        }
    }

    /** Adds the work's items to the bill, and flags any rate that may be wrong or missing. */
    void addTo(Bill bill) {
        Counts counts = work.counts();
        Itemizer.Parts parts =
                Itemizer.split(rates.containsKey(REQUEST) ? counts.with(REQUEST, 1L) : counts, rates.keySet());
        boolean byMeasure = false;
        boolean byTokens = false;
        for (Quantity quantity : parts.counts().keySet()) {
            byMeasure |= MEASURES.contains(quantity) && rates.containsKey(quantity);
            byTokens |= quantity.isTokens() && rates.containsKey(quantity);
        }
        Set<Quantity> used = EnumSet.noneOf(Quantity.class);
        for (Map.Entry<Quantity, Long> part : parts.counts().entrySet()) {
            Quantity quantity = part.getKey();
            Quantity ratedAs = rates.containsKey(quantity) || quantity.modality() == null ? quantity : quantity.whole();
            BigDecimal rate = rates.get(ratedAs);
            if (rate != null && ratedAs != null) {
                used.add(ratedAs);
                if (listing != null && listing.hasMakersFee(ratedAs) && !own.contains(ratedAs)) {
                    guessed.add(ratedAs);
                }
                bill.add(
                        quantity.kind(),
                        part.getValue(),
                        quantity.isTokens() ? rate.multiply(multiplier) : rate,
                        own.contains(ratedAs),
                        work.step());
            } else if (!(quantity.isTokens() ? byMeasure : byTokens && MEASURES.contains(quantity))) {
                bill.flag(Unpriced.MISSING_RATE, quantity.kind());
            }
        }
        noteSources(used, parts.counts().isEmpty(), bill);
        if (byTokens) {
            flagGeneralRates(bill);
            flagTiers(used, bill);
            flagBatchTotal(bill);
        }
        if (parts.overlapped()) {
            bill.flag(Unpriced.INVALID_USAGE, null);
        }
    }

    private boolean isBatchTotal() {
        return work.call().response().terms().notes().signs().contains(UsageNotes.Sign.BATCH_TOTAL);
    }

    /** The input size that selects long-context rates. It is 0 for a batch's total, which sums many requests. */
    private long contextTokens() {
        return isBatchTotal() ? 0 : work.counts().orZero(INPUT);
    }

    /**
     * Flags a batch's total if the price depends on what a total does not show, such as a request's size or its cache
     * writes.
     */
    private void flagBatchTotal(Bill bill) {
        if (!isBatchTotal()) {
            return;
        }
        long input = work.counts().orZero(INPUT);
        Price.LongContext longContext = price.longContext();
        if ((longContext != null && input > longContext.tokens())
                || ownRatesTest(Set.of(RateField.PROMPT_TOKENS, RateField.INPUT_TOKENS))
                || (listing != null
                        && listing.model()
                                .rates(work.call().target().time(), unset, input)
                                .longContext())) {
            bill.flag(Unpriced.MISSING_TIER, "long_context");
        }
        BigDecimal inputRate = rates.getOrDefault(INPUT, BigDecimal.ZERO);
        rates.forEach((quantity, rate) -> {
            boolean changesPrice = quantity == REQUEST
                    || ((quantity == CACHE_WRITE || quantity.isMedia()) && rate.compareTo(inputRate) != 0);
            if (changesPrice && work.counts().orZero(quantity) == 0) {
                bill.flag(Unpriced.NO_USAGE, quantity.kind());
            }
        });
    }

    private void takeOwnRates() {
        price.rates().forEach(this::takeOwnRate);
        RateRule writes = price.rates().get(CACHE_WRITE);
        if (writes != null && DecisionTree.tests(writes, RateField::isLifetime) && !rates.containsKey(CACHE_WRITE_1H)) {
            takeOwnRate(CACHE_WRITE_1H, writes);
            defaultToPromptRate(CACHE_WRITE_1H);
        }
        defaultToPromptRate(CACHE_READ);
        defaultToPromptRate(CACHE_WRITE);
        own.addAll(rates.keySet());
        Price.LongContext longContext = price.longContext();
        if (longContext != null && contextTokens() > longContext.tokens()) {
            rates.replaceAll((quantity, rate) -> !quantity.isTokens()
                    ? rate
                    : rate.multiply(
                            quantity == OUTPUT || quantity.isPartOf(OUTPUT)
                                    ? longContext.output()
                                    : longContext.input()));
        }
    }

    private void takeOwnRate(Quantity quantity, RateRule rule) {
        DecisionTree tree = new DecisionTree(work, quantity);
        BigDecimal rate = tree.rate(rule);
        if (rate != null) {
            rates.put(quantity, rate);
        }
        if (tree.guessed()) {
            guessed.add(quantity);
        }
    }

    private void defaultToPromptRate(Quantity quantity) {
        BigDecimal prompt = rates.get(INPUT);
        if (prompt != null) {
            rates.putIfAbsent(quantity, prompt);
        }
    }

    private void takeListRates(ListRates listed) {
        if (listed.rates().isEmpty()) {
            Stream.of(INPUT, OUTPUT).forEach(free -> rates.putIfAbsent(free, BigDecimal.ZERO));
        }
        if (listing != null && listing.isDecisions() && !listed.rates().containsKey(OUTPUT.catalogKey())) {
            rates.putIfAbsent(OUTPUT, BigDecimal.ZERO);
        }
        boolean ownTokens = own.contains(INPUT) && work.counts().has(INPUT);
        boolean ownMeasure = !Collections.disjoint(own, MEASURES);
        listed.rates().forEach((key, rate) -> {
            Quantity quantity = BY_CATALOG_KEY.get(key);
            if (quantity == null) {
                uncounted.add(key);
            } else if (!(quantity.isTokens() ? ownMeasure : ownTokens && MEASURES.contains(quantity))) {
                rates.putIfAbsent(quantity, rate);
            }
        });
    }

    /**
     * Notes where the used rates came from, and flags the doubtful ones.
     *
     * @param nothingUsed whether every count is 0. A known model then gets a price of 0, rather than none
     */
    private void noteSources(Set<Quantity> used, boolean nothingUsed, Bill bill) {
        boolean listed = !own.containsAll(used) || (nothingUsed && own.isEmpty());
        if (!Collections.disjoint(own, used) || (used.isEmpty() && !own.isEmpty())) {
            bill.ratedBy(Source.SETTINGS);
        }
        if (listing != null && list != null && (listed || own.isEmpty())) {
            bill.listed(listing.model().id(), listing.catalogDate());
            if (listed) {
                bill.ratedBy(Source.CATALOG);
                listing.doubts().forEach(doubt -> bill.flag(reasonFor(doubt), listing.name()));
            }
            uncounted.forEach(key -> bill.flag(Unpriced.NO_USAGE, key));
        }
        for (Quantity quantity : guessed) {
            if (used.contains(quantity)) {
                bill.flag(Unpriced.MISSING_RATE, quantity.kind());
            }
        }
    }

    private static Unpriced reasonFor(Doubt doubt) {
        return switch (doubt) {
            case NAME -> Unpriced.UNKNOWN_MODEL;
            case SELLER -> Unpriced.UNKNOWN_SELLER;
            case PRICE -> Unpriced.DISPUTED_PRICE;
        };
    }

    /**
     * Flags tokens that were billed at the general rate for lack of their own, though vendors price them differently.
     */
    private void flagGeneralRates(Bill bill) {
        for (Quantity quantity : work.counts().quantities()) {
            if (work.counts().orZero(quantity) > 0
                    && (isPremium(quantity) || quantity == CACHE_READ || quantity == CACHE_WRITE)
                    && !rates.containsKey(quantity)
                    && (listing == null || !listing.includesInWhole(quantity))) {
                bill.flag(Unpriced.MISSING_RATE, quantity.kind());
            }
        }
    }

    /** Whether the quantity costs more than the one that contains it. For Cohere's embeddings, image tokens do too. */
    private boolean isPremium(Quantity quantity) {
        return quantity.isPremium()
                || (quantity == Quantity.IMAGE_INPUT && work.call().api().name().equals("cohere_embed"));
    }

    /** Whether the deployment's input or output rate is a decision tree that tests one of these fields, and so accounts for it. */
    private boolean ownRatesTest(Set<RateField> fields) {
        return Stream.of(INPUT, OUTPUT)
                .anyMatch(side -> DecisionTree.tests(price.rates().get(side), fields::contains));
    }

    private void flagTiers(Set<Quantity> used, Bill bill) {
        used.removeIf(quantity -> !quantity.isTokens());
        if (list != null && !own.containsAll(used)) {
            list.unlisted().forEach(modifier -> bill.flag(Unpriced.MISSING_TIER, modifier.toString()));
            if (listing != null && listing.regionGuessed()) {
                bill.flag(Unpriced.MISSING_TIER, Modifiers.ENDPOINT);
            }
        }
        if (!Collections.disjoint(own, used)) {
            for (Modifier modifier : unset) {
                // A deployment's own rates already reflect its endpoint's region.
                if (!modifier.name().equals(Modifiers.ENDPOINT) && !ownRatesTest(Set.of(Modifiers.field(modifier)))) {
                    bill.flag(Unpriced.MISSING_TIER, modifier.toString());
                }
            }
            if (list != null
                    && list.longContext()
                    && price.longContext() == null
                    && !ownRatesTest(Set.of(RateField.PROMPT_TOKENS, RateField.INPUT_TOKENS))) {
                bill.flag(Unpriced.MISSING_TIER, "long_context");
            }
        }
    }
}
