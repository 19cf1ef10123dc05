package dev.dialtap.call;

import dev.dialtap.api.Usage;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call is billed for.
 *
 * @param usage the call's own tokens; null if it reported none, and on a fetch
 * @param ownPrice null for an unpriced deployment
 * @param price own plus descendants; null if none of them is priced
 * @param descendants one report for each descendant that had usage
 * @param partial whether a descendant's report may be missing
 */
public record Charges(
        @Nullable Usage usage,
        @Nullable BigDecimal ownPrice,
        @Nullable BigDecimal price,
        List<ModelUsage> descendants,
        boolean partial) {

    /** One descendant's own tokens, under its deployment's name. */
    public record ModelUsage(String model, Usage usage) {}

    public static Charges unpriced(@Nullable Usage usage) {
        return new Charges(usage, null, null, List.of(), false);
    }
}
