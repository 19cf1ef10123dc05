package dev.dialtap.internal.pricing;

import static dev.dialtap.internal.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.usage.Quantity.INPUT;
import static dev.dialtap.internal.usage.Quantity.OUTPUT;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.settings.Price;
import dev.dialtap.internal.usage.Counts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Turns tokens into money, exactly. */
public final class Pricing {
    private final Function<String, Optional<Price>> prices;

    public Pricing(Function<String, Optional<Price>> prices) {
        this.prices = prices;
    }

    /** The entry with its own price, or the same entry if it has none. */
    public CallRecord price(CallRecord entry) {
        Counts usage = entry.charges().usage();
        String deployment = entry.deployment();
        if (usage == null || deployment == null || (!usage.has(INPUT) && !usage.has(OUTPUT))) {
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

    private static BigDecimal cost(Counts usage, Price rates) {
        long read = usage.orZero(CACHE_READ);
        long written = usage.orZero(CACHE_WRITE);
        long fresh = Math.max(0, Math.max(0, usage.orZero(INPUT) - read) - written);
        BigDecimal promptRate = requireNonNullElse(rates.prompt(), BigDecimal.ZERO);
        BigDecimal cost = plus(BigDecimal.ZERO, fresh, promptRate);
        cost = plus(cost, read, requireNonNullElse(rates.cacheRead(), promptRate));
        cost = plus(cost, written, requireNonNullElse(rates.cacheWrite(), promptRate));
        cost = plus(cost, usage.orZero(OUTPUT), requireNonNullElse(rates.completion(), BigDecimal.ZERO));
        return Charges.tidy(cost);
    }

    private static BigDecimal plus(BigDecimal sum, long tokens, BigDecimal rate) {
        return tokens == 0 ? sum : sum.add(rate.multiply(BigDecimal.valueOf(tokens)));
    }
}
