package dev.dialtap.internal.billing.catalog;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The price of one unit, which may rise with the size of the call's input.
 *
 * @param tiers in ascending order
 */
record Rate(BigDecimal base, List<Tier> tiers) {
    /** Applies to every unit of a call whose input tokens exceed {@code start}. */
    record Tier(long start, BigDecimal price) {}

    /**
     * Converts this rate to the price of one unit. The key's suffix gives the listed amount, such as {@code mtok} for a
     * million tokens.
     */
    Rate perUnit(String key) {
        UnaryOperator<BigDecimal> scale = switch (key.substring(key.lastIndexOf('_') + 1)) {
            case "mtok", "mchars" -> listed -> listed.movePointLeft(6);
            case "kcount", "kpages" -> listed -> listed.movePointLeft(3);
            // A price per second is the only one that may have no exact decimal form.
            case "hours" -> listed -> listed.divide(BigDecimal.valueOf(3_600), MathContext.DECIMAL64);
            // No quantity uses the remaining keys. Their rates only serve to flag usage that is not counted.
            default -> listed -> listed;
        };
        return new Rate(
                scale.apply(base),
                tiers.stream()
                        .map(tier -> new Tier(tier.start, scale.apply(tier.price)))
                        .toList());
    }

    BigDecimal at(long inputTokens) {
        BigDecimal price = base;
        for (Tier tier : tiers) {
            if (inputTokens > tier.start()) {
                price = tier.price();
            }
        }
        return price;
    }

    boolean isLongContext(long inputTokens) {
        return !tiers.isEmpty() && inputTokens > tiers.get(0).start();
    }
}
