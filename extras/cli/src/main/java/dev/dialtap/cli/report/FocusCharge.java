package dev.dialtap.cli.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that identify one FOCUS row. Units with equal values are summed.
 *
 * @param extra the values of the keys that FOCUS has no column for
 */
record FocusCharge(
        LocalDate day, String project, String deployment, Sku sku, Map<String, String> tags, List<String> extra) {
    static final Comparator<FocusCharge> ORDER = Comparator.comparing(FocusCharge::day)
            .thenComparing(FocusCharge::project)
            .thenComparing(FocusCharge::deployment)
            .thenComparing(charge -> charge.sku().model())
            .thenComparing(charge -> charge.sku().meter())
            .thenComparing(FocusCharge::toString);

    private static final Set<String> TOKEN_KINDS = Stream.of(Quantity.values())
            .filter(Quantity::isTokens)
            .map(Quantity::kind)
            .collect(Collectors.toSet());

    /**
     * What was bought, and at what rate.
     *
     * @param rate null for an amount that has no rate, such as a stated cost
     */
    record Sku(
            String provider,
            String model,
            String meter,
            @Nullable BigDecimal rate) {
        /** The unit price, which FOCUS requires. An amount without a rate counts as currency units priced at 1. */
        BigDecimal unitPrice() {
            return requireNonNullElse(rate, BigDecimal.ONE);
        }

        String consumedUnit() {
            if (TOKEN_KINDS.contains(meter)) {
                return "Tokens";
            }
            return meter.endsWith("_second") ? "Seconds" : meter.endsWith("_character") ? "Characters" : "Requests";
        }
    }

    String skuId() {
        return sku.provider() + "/" + service() + "/" + sku.meter();
    }

    String service() {
        return !sku.model().isEmpty() ? sku.model() : deployment.isEmpty() ? "Unknown" : deployment;
    }

    String tagsJson() {
        return tags.isEmpty() ? "" : JsonNodeFactory.instance.pojoNode(tags).toString();
    }
}
