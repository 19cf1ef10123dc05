package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.json.Json;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The price that OpenRouter, xAI and Perplexity put in a {@code usage}, in whichever API's format. */
public final class StatedCost {
    private static final int TICK_DIGITS = 10;

    /** The usage members that state a cost. Gateways' estimates are not billed, and listed only to avoid a flag. */
    public static final UsageMembers MEMBERS = UsageMembers.of("is_byok", "cost_in_usd_ticks")
            .and(UsageMembers.of("total_cost").andTheRestFree(), "cost")
            .and(UsageMembers.of("upstream_inference_cost").andTheRestFree(), "cost_details")
            .and("estimated_cost", "market_cost", "gateway_cost", "pydantic_ai_gateway");

    private StatedCost() {}

    /** The cost in US dollars; null if the usage states none, or only a part of it. */
    public static @Nullable BigDecimal read(Json usage) {
        BigDecimal ticks = amount(usage.get("cost_in_usd_ticks"));
        if (ticks != null) {
            return ticks.movePointLeft(TICK_DIGITS);
        }
        BigDecimal cost = amount(usage.get("cost").get("total_cost").or(usage.get("cost")));
        if (cost == null || !usage.get("is_byok").isTrue()) {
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
