package dev.dialtap.internal.protocol.openai;

import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.protocol.BillingBuilder;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The price that OpenRouter, xAI and Perplexity put in a {@code usage}. */
final class StatedCost {
    private static final int TICK_DIGITS = 10;

    private StatedCost() {}

    /** @param object a selector that enters an object */
    static JsonSelector select(JsonSelector object) {
        return object.with(JsonSelector.FACT, "is_byok", "cost_in_usd_ticks")
                .with(JsonSelector.FACT.with(JsonSelector.FACT, "total_cost").withOthers(JsonSelector.FACT), "cost")
                .with(object.with(JsonSelector.FACT, "upstream_inference_cost"), "cost_details");
    }

    /** In US dollars; null if it states none, or only a part. */
    static @Nullable BigDecimal read(Json usage) {
        BigDecimal ticks = amount(usage.get("cost_in_usd_ticks"));
        if (ticks != null) {
            return ticks.movePointLeft(TICK_DIGITS);
        }
        BigDecimal cost = amount(usage.get("cost").get("total_cost").or(usage.get("cost")));
        if (cost == null || !Objects.equals(usage.get("is_byok").flag(), true)) {
            return cost;
        }
        // With the customer's own key, the cost is only the router's fee, and the model's vendor bills the rest.
        BigDecimal upstream = amount(usage.get("cost_details").get("upstream_inference_cost"));
        return upstream == null ? null : cost.add(upstream);
    }

    private static @Nullable BigDecimal amount(Json value) {
        BigDecimal number = value.number();
        return BillingBuilder.isCost(number) ? number : null;
    }
}
