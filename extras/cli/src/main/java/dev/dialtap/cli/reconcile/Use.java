package dev.dialtap.cli.reconcile;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.PriceInputs;
import dev.dialtap.cli.reconcile.vendor.Kind;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One call's quantity and cost for one model and one {@link Kind}, which is how vendors divide their figures.
 *
 * @param rates the rates that the log applied; 0 stands for units without a price
 */
record Use(String model, Kind kind, long quantity, BigDecimal cost, Set<BigDecimal> rates) {

    /** The usage of the call's own model, and of steps that other models ran. */
    static List<Use> of(Entry call) {
        String own = modelOf(call);
        Map<String, Counts> counts = new LinkedHashMap<>();
        counts.put(own, ownCounts(call));
        PriceInputs inputs = call.terms().inputs();
        for (ModelStep step : inputs == null ? List.<ModelStep>of() : inputs.steps()) {
            counts.merge(requireNonNullElse(step.model(), own), step.counts(), Counts::plus);
        }
        // Reports add up the calls' prices, so ignore the items of a call that has no price.
        Map<String, List<Billing.Item>> items = call.items().stream()
                .filter(item -> call.price() != null)
                .collect(groupingBy(item -> requireNonNullElse(item.model(), own)));
        items.keySet().forEach(model -> counts.putIfAbsent(model, Counts.NONE));

        List<Use> uses = new ArrayList<>();
        uses.add(new Use(own, Kind.REQUESTS, 1, BigDecimal.ZERO, Set.of()));
        counts.forEach((model, its) -> uses.addAll(of(model, its, items.getOrDefault(model, List.of()))));
        if (call.items().isEmpty() && call.cost().signum() != 0) {
            uses.add(new Use(own, Kind.ALL, 0, call.cost(), Set.of()));
        }
        return uses;
    }

    /** The call's model, falling back on the requested model for a call that got no answer. */
    static String modelOf(Entry call) {
        return Stream.of(call.model(), call.terms().requestModel(), call.deployment())
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("(unknown)");
    }

    private static List<Use> of(String model, Counts counts, List<Billing.Item> items) {
        Map<Kind, Long> quantities = quantities(counts);
        Map<Kind, List<Billing.Item>> byKind = new EnumMap<>(Kind.class);
        items.forEach(item ->
                byKind.computeIfAbsent(kindOf(item), kind -> new ArrayList<>()).add(item));
        for (Kind part : List.of(Kind.CACHE_WRITE_1H, Kind.CACHE_WRITE, Kind.CACHE_READ)) {
            moveOutOfWhole(part, quantities.getOrDefault(part, 0L), byKind);
        }
        List<Use> uses = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            List<Billing.Item> its = byKind.getOrDefault(kind, List.of());
            long quantity = quantities.getOrDefault(kind, 0L);
            if (quantity > 0 || !its.isEmpty()) {
                Set<BigDecimal> rates = its.isEmpty()
                        ? Set.of(BigDecimal.ZERO)
                        : its.stream()
                                .map(item -> item.rate().stripTrailingZeros())
                                .collect(Collectors.toSet());
                BigDecimal cost = its.stream().map(Billing.Item::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
                uses.add(new Use(model, kind, quantity, cost, rates));
            }
        }
        return uses;
    }

    /** Moves cached tokens that were billed as input out of the input's item, since vendors list them separately. */
    private static void moveOutOfWhole(Kind part, long quantity, Map<Kind, List<Billing.Item>> byKind) {
        if (quantity == 0 || byKind.containsKey(part)) {
            return;
        }
        Kind whole =
                part == Kind.CACHE_WRITE_1H && byKind.containsKey(Kind.CACHE_WRITE) ? Kind.CACHE_WRITE : Kind.INPUT;
        List<Billing.Item> items = byKind.getOrDefault(whole, List.of());
        if (!items.isEmpty() && items.get(0).quantity() >= quantity) {
            Billing.Item item = items.get(0);
            items.set(0, new Billing.Item(item.kind(), item.quantity() - quantity, item.rate(), null, null));
            byKind.put(
                    part, new ArrayList<>(List.of(new Billing.Item(item.kind(), quantity, item.rate(), null, null))));
        }
    }

    /**
     * The call's own counts. For a line without {@code billing.inputs}, they come from its tokens and its billed items.
     */
    private static Counts ownCounts(Entry call) {
        PriceInputs inputs = call.terms().inputs();
        if (inputs != null) {
            return requireNonNullElse(inputs.counts(), Counts.NONE);
        }
        Counts counts = call.tokens().toCounts();
        for (Billing.Item item : call.items()) {
            Quantity quantity = Entry.quantityOf(item.kind());
            if (item.step() == null
                    && quantity != null
                    && (quantity == Quantity.CACHE_WRITE_1H || !quantity.isTokens())) {
                counts = counts.with(quantity, item.quantity());
            }
        }
        return counts;
    }

    private static Map<Kind, Long> quantities(Counts counts) {
        long read = counts.orZero(Quantity.CACHE_READ);
        long written = counts.orZero(Quantity.CACHE_WRITE);
        long forAnHour = counts.orZero(Quantity.CACHE_WRITE_1H);
        return Map.of(
                Kind.INPUT, Math.max(0, counts.orZero(Quantity.INPUT) - read - written),
                Kind.CACHE_READ, read,
                Kind.CACHE_WRITE, Math.max(0, written - forAnHour),
                Kind.CACHE_WRITE_1H, forAnHour,
                Kind.OUTPUT, counts.orZero(Quantity.OUTPUT),
                Kind.WEB_SEARCH, counts.orZero(Quantity.WEB_SEARCH) + counts.orZero(Quantity.WEB_SEARCH_PREVIEW),
                Kind.FILE_SEARCH, counts.orZero(Quantity.FILE_SEARCH),
                Kind.CODE_EXECUTION, counts.orZero(Quantity.CODE_EXECUTION));
    }

    private static Kind kindOf(Billing.Item item) {
        Quantity quantity = Entry.quantityOf(item.kind());
        return quantity != null ? kindOf(quantity) : item.kind().equals("stated_cost") ? Kind.ALL : Kind.OTHER;
    }

    private static Kind kindOf(Quantity quantity) {
        Quantity whole = quantity.whole();
        return switch (quantity) {
            case INPUT -> Kind.INPUT;
            case CACHE_READ -> Kind.CACHE_READ;
            case CACHE_WRITE -> Kind.CACHE_WRITE;
            case CACHE_WRITE_1H -> Kind.CACHE_WRITE_1H;
            case OUTPUT -> Kind.OUTPUT;
            case WEB_SEARCH, WEB_SEARCH_PREVIEW -> Kind.WEB_SEARCH;
            case FILE_SEARCH -> Kind.FILE_SEARCH;
            case CODE_EXECUTION -> Kind.CODE_EXECUTION;
            default -> whole == null ? Kind.OTHER : kindOf(whole);
        };
    }
}
