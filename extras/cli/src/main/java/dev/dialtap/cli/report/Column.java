package dev.dialtap.cli.report;

import dev.dialtap.internal.record.Charges;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** A figure of a report's row. */
public enum Column {
    CALLS(count(Totals::calls)),
    PROMPT_TOKENS(count(totals -> totals.tokens().prompt())),
    CACHED_TOKENS(count(totals -> totals.tokens().cached())),
    CACHE_WRITE_TOKENS(count(totals -> totals.tokens().cacheWrite())),
    COMPLETION_TOKENS(count(totals -> totals.tokens().completion())),
    REASONING_TOKENS(count(totals -> totals.tokens().reasoning())),
    COST(Totals::cost),
    UNPRICED_CALLS(count(Totals::unpriced)),
    REPRICED_COST(Totals::repricedCost),
    DIFFERENCE(totals -> totals.repricedCost().subtract(totals.cost())),
    REPRICED_UNPRICED_CALLS(count(Totals::repricedUnpriced)),
    KEPT_CALLS(count(Totals::kept));

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final Function<Totals, BigDecimal> figure;

    Column(Function<Totals, BigDecimal> figure) {
        this.figure = figure;
    }

    public static List<Column> of(boolean repriced) {
        return List.copyOf(EnumSet.range(CALLS, repriced ? KEPT_CALLS : UNPRICED_CALLS));
    }

    /** Every digit, and no exponent. */
    public static String exact(BigDecimal number) {
        return Charges.tidy(number).toPlainString();
    }

    public String title() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String textOf(Totals totals) {
        return exact(figure.apply(totals));
    }

    private static Function<Totals, BigDecimal> count(ToLongFunction<Totals> count) {
        return totals -> BigDecimal.valueOf(count.applyAsLong(totals));
    }
}
