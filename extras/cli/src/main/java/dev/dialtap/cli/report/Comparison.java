package dev.dialtap.cli.report;

import dev.dialtap.cli.format.Column;
import dev.dialtap.cli.read.Entry;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls of the period before a report's, in the same groups. */
public final class Comparison {
    private final Groups groups;
    private final Ledger ledger;

    /** Throws {@link IllegalArgumentException} if the period has an open end, or a key is hour, day or month. */
    public Comparison(Layout layout, Selection selection, @Nullable Function<Entry, Call> pricing) {
        if (layout.keys().stream().anyMatch(Key::isTime)
                || selection.where().stream()
                        .anyMatch(condition -> condition.key().isTime())) {
            throw new IllegalArgumentException(
                    "--compare cannot be used with the keys hour, day and month, since the two periods share none.");
        }
        groups = new Groups(layout.keys());
        ledger = new Ledger(selection.previous(), pricing, groups::add);
    }

    public void addAll(List<Entry> entries) {
        ledger.addAll(entries);
    }

    /** Gives the summary of the earlier period. Throws {@link IllegalArgumentException} if its currency is another. */
    public Summary close(Summary current) {
        Summary previous = ledger.close();
        Ledger.requireOneCurrency(Stream.of(previous, current)
                .flatMap(summary -> Stream.ofNullable(summary.currency()))
                .collect(Collectors.toSet()));
        return previous;
    }

    Groups groups() {
        return groups;
    }

    /**
     * The columns of the previous cost and the change. A row without names is the total. The change is empty if either
     * cost is unknown.
     */
    List<Column<Groups.Row>> columns() {
        Totals total = groups.rows().stream().map(Groups.Row::totals).reduce(Totals.ZERO, Totals::plus);
        Function<Groups.Row, Cost> before =
                row -> (row.names().isEmpty() ? total : groups.totalsOf(row.names())).priced();
        return List.of(
                Column.money("previous_cost", row -> before.apply(row).known()),
                Column.money("change", row -> change(before.apply(row), row.cost())),
                Column.number("change_percent", row -> percent(before.apply(row), row.cost())));
    }

    private static @Nullable BigDecimal change(Cost before, Cost now) {
        return before.isUnknown() || now.isUnknown() ? null : now.amount().subtract(before.amount());
    }

    private static @Nullable BigDecimal percent(Cost before, Cost now) {
        BigDecimal change = change(before, now);
        return change == null || before.amount().signum() == 0
                ? null
                : change.movePointRight(2).divide(before.amount(), 0, RoundingMode.HALF_UP);
    }
}
