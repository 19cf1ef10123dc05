package dev.dialtap.cli.reprice;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.Tokens;
import dev.dialtap.internal.record.Billing;
import dev.dialtap.internal.usage.Counts;
import dev.dialtap.internal.usage.ModelStep;
import dev.dialtap.internal.usage.Quantity;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a call's counts together again, from its {@code token_usage} and from the items that were billed. */
final class LoggedCounts {
    private static final Map<String, Quantity> BY_KIND = Stream.of(Quantity.values())
            .filter(quantity -> quantity != Quantity.TOTAL && quantity != Quantity.REQUEST)
            .collect(Collectors.toMap(Quantity::kind, quantity -> quantity));

    private record Step(String kind, @Nullable String model) {}

    private LoggedCounts() {}

    static Counts own(Entry entry) {
        Counts.Builder counts =
                of(entry.items().stream().filter(item -> item.step() == null).toList()).toBuilder();
        Tokens tokens = entry.tokens();
        if (tokens != null && !tokens.isZero()) {
            tokens.toCounts().known().forEach(counts::put);
        }
        return counts.build();
    }

    /** The work of other models. */
    static List<ModelStep> steps(Entry entry) {
        Map<Step, List<Billing.Item>> items = new LinkedHashMap<>();
        List<ModelStep> steps = new ArrayList<>();
        for (Billing.Item item : entry.items()) {
            String kind = item.step();
            if (kind != null) {
                items.computeIfAbsent(new Step(kind, item.model()), step -> new ArrayList<>())
                        .add(item);
            }
        }
        items.forEach((step, its) -> steps.add(new ModelStep(step.kind(), step.model(), of(its))));
        return steps;
    }

    /** Whether that kind of unit is among the counts. */
    static boolean has(Counts counts, String kind) {
        Quantity quantity = BY_KIND.get(kind);
        return quantity != null && counts.has(quantity);
    }

    /** No unit is in two items, so a count is the sum of the items within it. */
    private static Counts of(List<Billing.Item> items) {
        Map<Quantity, Long> counts = new EnumMap<>(Quantity.class);
        for (Billing.Item item : items) {
            Quantity part = BY_KIND.get(item.kind());
            for (Quantity whole : BY_KIND.values()) {
                if (part != null && (part == whole || part.isPartOf(whole))) {
                    counts.merge(whole, item.quantity(), Long::sum);
                }
            }
        }
        return new Counts(counts);
    }
}
