package dev.dialtap.cli.report;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.Tokens;
import java.math.BigDecimal;

/** The sums of a group of calls. */
public record Totals(
        long calls,
        Tokens tokens,
        BigDecimal cost,
        long unpriced,
        BigDecimal repricedCost,
        long repricedUnpriced,
        long kept) {
    public static final Totals ZERO = new Totals(0, Tokens.ZERO, BigDecimal.ZERO, 0, BigDecimal.ZERO, 0, 0);

    public static Totals of(Call call) {
        Entry entry = call.logged();
        return new Totals(
                1,
                entry.repeatsTokens() ? Tokens.ZERO : requireNonNullElse(entry.tokens(), Tokens.ZERO),
                entry.cost(),
                entry.isUnpriced() ? 1 : 0,
                call.priced().cost(),
                call.priced().isUnpriced() ? 1 : 0,
                call.kept() ? 1 : 0);
    }

    public Totals plus(Totals other) {
        return new Totals(
                calls + other.calls,
                tokens.plus(other.tokens),
                cost.add(other.cost),
                unpriced + other.unpriced,
                repricedCost.add(other.repricedCost),
                repricedUnpriced + other.repricedUnpriced,
                kept + other.kept);
    }
}
