package dev.dialtap.internal.pricing;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.settings.Price;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.Usage;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns tokens into money, exactly. */
public final class Pricing {
    private final Function<String, Optional<Price>> prices;

    public Pricing(Function<String, Optional<Price>> prices) {
        this.prices = prices;
    }

    /** The entry with its own price, or the same entry if it has none. */
    public CallRecord priced(CallRecord entry) {
        Usage usage = entry.charges().usage();
        String deployment = entry.deployment();
        if (usage == null || deployment == null || (usage.promptTokens() == null && usage.completionTokens() == null)) {
            return entry;
        }
        Optional<Price> rates = prices.apply(deployment);
        if (rates.isEmpty()) {
            return entry;
        }
        BigDecimal cost = cost(usage, rates.get());
        return entry.withCharges(new Charges(
                usage,
                cost,
                cost,
                List.of(),
                entry.charges().partial(),
                entry.charges().faults()));
    }

    /** The amount as people write it: 260, not 260.00 or 2.6E+2. */
    public static BigDecimal tidy(BigDecimal amount) {
        BigDecimal stripped = amount.stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }

    private static BigDecimal cost(Usage usage, Price rates) {
        long read = count(usage.cachedTokens());
        long written = count(usage.cacheWriteTokens());
        long fresh = Math.max(0, Math.max(0, count(usage.promptTokens()) - read) - written);
        BigDecimal promptRate = requireNonNullElse(rates.prompt(), BigDecimal.ZERO);
        BigDecimal cost = plus(BigDecimal.ZERO, fresh, promptRate);
        cost = plus(cost, read, requireNonNullElse(rates.cacheRead(), promptRate));
        cost = plus(cost, written, requireNonNullElse(rates.cacheWrite(), promptRate));
        cost = plus(cost, count(usage.completionTokens()), requireNonNullElse(rates.completion(), BigDecimal.ZERO));
        return tidy(cost);
    }

    private static BigDecimal plus(BigDecimal sum, long tokens, BigDecimal rate) {
        return tokens == 0 ? sum : sum.add(rate.multiply(BigDecimal.valueOf(tokens)));
    }

    private static long count(@Nullable Long tokens) {
        return tokens == null ? 0 : tokens;
    }
}
