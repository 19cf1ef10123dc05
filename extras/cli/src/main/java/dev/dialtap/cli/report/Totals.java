package dev.dialtap.cli.report;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.Tokens;
import java.math.BigDecimal;

/**
 * The sums of a group of calls.
 *
 * @param priced the cost at the new prices; the same as {@code logged} unless the calls were repriced
 * @param kept how many calls kept their logged cost because the new prices do not cover them
 */
public record Totals(long calls, Tokens tokens, Cost logged, Cost priced, long kept) {
    public static final Totals ZERO = new Totals(0, Tokens.ZERO, Cost.ZERO, Cost.ZERO, 0);

    public static Totals of(Call call) {
        Entry entry = call.logged();
        return new Totals(
                1,
                entry.repeatsTokens() ? Tokens.ZERO : entry.tokens(),
                Cost.of(entry),
                Cost.of(call.priced()),
                call.kept() ? 1 : 0);
    }

    BigDecimal difference() {
        return priced.amount().subtract(logged.amount());
    }

    public Totals plus(Totals other) {
        return new Totals(
                calls + other.calls,
                tokens.plus(other.tokens),
                logged.plus(other.logged),
                priced.plus(other.priced),
                kept + other.kept);
    }
}
