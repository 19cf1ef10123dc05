package dev.dialtap.cli.read;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageNotes;
import dev.dialtap.internal.billing.usage.UsageNotes.Sign;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A line's {@code billing}, bound by Jackson. A value from a later release gets the most cautious meaning. */
final class BillingMember {
    private static final Map<String, Billing.Source> SOURCES = byWord(Billing.Source.values());
    private static final Map<String, Billing.Unpriced> REASONS = byWord(Billing.Unpriced.values());
    static final Map<String, Quantity> QUANTITIES = byWord(Quantity.values());
    private static final Map<String, Sign> SIGNS = byWord(Sign.values());
    private static final Map<String, Relayed.Kind> RELAYS = byWord(Relayed.Kind.values());

    String currency = "";
    String source = "";
    List<Item> items = List.of();
    List<String> missing = List.of();

    @Nullable
    String catalogId;

    @Nullable
    String unpriced;

    @Nullable
    BigDecimal statedCost;

    @Nullable
    BigDecimal discount;

    @Nullable
    Inputs inputs;

    static final class Item {
        String kind = "";
        long quantity;
        BigDecimal rate = BigDecimal.ZERO;

        @Nullable
        String step;

        @Nullable
        String model;
    }

    static final class Step {
        String step = "";
        Map<String, Long> counts = Map.of();

        @Nullable
        String model;
    }

    static final class Inputs {
        private final Set<String> flags = new HashSet<>();

        Map<String, Long> toolInput = Map.of();
        long compactionInput;
        Map<String, BigDecimal> unknown = Map.of();
        List<Step> steps = List.of();

        @Nullable
        Map<String, Long> counts;

        @Nullable
        String inferenceGeo;

        @Nullable
        String vendor;

        @Nullable
        String operation;

        @JsonAnySetter
        void other(String name, @Nullable Object value) {
            if (value instanceof Boolean set && set) {
                flags.add(name);
            }
        }
    }

    /** A line's {@code relay}. */
    static final class Relay {
        String usage = "";

        @Nullable
        Map<String, Long> unpricedBelow;

        Relayed toRelayed() {
            return new Relayed(
                    RELAYS.getOrDefault(usage, Relayed.Kind.MAYBE_CHILDREN),
                    unpricedBelow == null ? null : toCounts(unpricedBelow, new HashMap<>()));
        }
    }

    Billing toBilling() {
        return new Billing(
                currency,
                new Billing.Basis(SOURCES.get(source), catalogId, null, statedCost, null, discount),
                items.stream()
                        .map(item -> new Billing.Item(item.kind, item.quantity, item.rate, item.step, item.model))
                        .toList(),
                unpriced == null ? null : REASONS.getOrDefault(unpriced, Billing.Unpriced.NO_USAGE),
                missing);
    }

    @Nullable
    PriceInputs toInputs() {
        if (inputs == null) {
            return null;
        }
        Map<String, BigDecimal> unknown = new TreeMap<>(inputs.unknown);
        Counts counts = inputs.counts == null ? null : toCounts(inputs.counts, unknown);
        Counts toolInput = toCounts(inputs.toolInput, unknown);
        List<ModelStep> steps = inputs.steps.stream()
                .map(step -> new ModelStep(step.step, step.model, toCounts(step.counts, unknown)))
                .toList();
        Set<Sign> signs =
                inputs.flags.stream().filter(SIGNS::containsKey).map(SIGNS::get).collect(toSet());
        return new PriceInputs(
                counts,
                new UsageNotes(signs, toolInput, inputs.compactionInput, unknown),
                steps,
                inputs.inferenceGeo,
                new PriceInputs.Endpoint(inputs.vendor, inputs.operation),
                inputs.flags);
    }

    /** Puts the kinds that this release does not know into {@code unknown}. */
    private static Counts toCounts(Map<String, Long> byKind, Map<String, BigDecimal> unknown) {
        Counts.Builder counts = Counts.builder();
        byKind.forEach((kind, count) -> {
            Quantity quantity = QUANTITIES.get(kind);
            if (quantity != null) {
                counts.put(quantity, count);
            } else if (count > 0) {
                unknown.put(kind, BigDecimal.valueOf(count));
            }
        });
        return counts.build();
    }

    private static <E extends Enum<E>> Map<String, E> byWord(E[] constants) {
        return Stream.of(constants)
                .collect(toMap(constant -> constant.name().toLowerCase(Locale.ROOT), constant -> constant));
    }
}
