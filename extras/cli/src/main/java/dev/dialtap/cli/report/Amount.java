package dev.dialtap.cli.report;

import java.math.BigDecimal;

/** A quantity and its cost in the log. */
public record Amount(long quantity, BigDecimal cost) {
    public static final Amount ZERO = new Amount(0, BigDecimal.ZERO);

    public Amount plus(Amount other) {
        return new Amount(Math.addExact(quantity, other.quantity), cost.add(other.cost));
    }
}
