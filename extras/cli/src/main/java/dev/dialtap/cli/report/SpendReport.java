package dev.dialtap.cli.report;

import dev.dialtap.cli.format.Cell;
import dev.dialtap.cli.format.Column;
import dev.dialtap.cli.format.Document;
import dev.dialtap.cli.format.Format;
import dev.dialtap.cli.format.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls, tokens and cost for each group, and the most expensive calls and sessions if they are asked for. */
public final class SpendReport implements Report {
    private final Layout layout;
    private final Groups groups;
    private final DearestCalls calls;
    private final DearestSessions sessions;
    private final @Nullable Comparison comparison;
    private final @Nullable SpendPage page;

    /** The figures for charts are collected only for the HTML format. */
    public SpendReport(Layout layout, Format format, @Nullable Comparison comparison) {
        this.layout = layout;
        this.comparison = comparison;
        groups = new Groups(layout.keys());
        calls = new DearestCalls(layout);
        sessions = new DearestSessions(layout.top());
        page = format == Format.HTML ? new SpendPage(layout) : null;
    }

    @Override
    public void add(Call call) {
        groups.add(call);
        if (layout.top() > 0) {
            calls.add(call.priced());
            sessions.add(call.priced());
        }
        if (page != null) {
            page.add(call);
        }
    }

    @Override
    public Document document(Summary summary, List<String> warnings, long damagedLines) {
        List<Column<Groups.Row>> columns = columns();
        String covered = summary.inWords();
        if (comparison != null) {
            covered += " The period before runs"
                    + summary.selection().period().previous().inWords() + ".";
            groups.addRowsOf(comparison.groups());
            columns.addAll(comparison.columns());
        }
        Table<Groups.Row> spend = new Table<>(
                "rows",
                "Spend by " + Key.inWords(layout.keys()),
                columns,
                groups.rows(),
                new Groups.Row(List.of(), summary.total()));
        List<Table<?>> tables = new ArrayList<>();
        tables.add(page == null ? spend : page.markUnpriced(spend));
        if (layout.top() > 0) {
            tables.add(calls.table());
            tables.add(sessions.table());
        }
        return new Document(
                "LLM spend" + summary.selection().whose(),
                covered,
                warnings,
                summary.facts(damagedLines),
                page == null || summary.total().calls() == 0 ? List.of() : page.panels(summary.total()),
                tables);
    }

    private List<Column<Groups.Row>> columns() {
        List<Column<Groups.Row>> columns = new ArrayList<>(
                Column.names(layout.keys().stream().map(Key::name).toList(), Groups.Row::names));
        columns.addAll(List.of(
                count("calls", Totals::calls),
                count("prompt_tokens", totals -> totals.tokens().prompt()),
                count("cached_tokens", totals -> totals.tokens().cached()),
                count("cache_write_tokens", totals -> totals.tokens().cacheWrite()),
                count("completion_tokens", totals -> totals.tokens().completion()),
                count("reasoning_tokens", totals -> totals.tokens().reasoning()),
                cost("cost", Totals::logged),
                count("unpriced_calls", totals -> totals.logged().unpricedCalls())));
        if (layout.repriced()) {
            columns.addAll(List.of(
                    cost("repriced_cost", Totals::priced),
                    Column.money("difference", row -> row.totals().difference()),
                    count("repriced_unpriced_calls", totals -> totals.priced().unpricedCalls()),
                    count("kept_calls", Totals::kept)));
        }
        return columns;
    }

    private static Column<Groups.Row> count(String name, Function<Totals, Long> count) {
        return Column.number(name, row -> count.apply(row.totals()));
    }

    private Column<Groups.Row> cost(String name, Function<Totals, Cost> which) {
        return new Column<>(name, Column.Kind.MONEY, row -> {
            Cost cost = which.apply(row.totals());
            return page == null ? Cell.of(cost.amount()) : cost.forPeople();
        });
    }
}
