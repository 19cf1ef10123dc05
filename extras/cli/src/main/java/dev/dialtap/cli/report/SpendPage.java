package dev.dialtap.cli.report;

import static java.util.stream.Collectors.joining;

import dev.dialtap.cli.format.Names;
import dev.dialtap.cli.format.Panel;
import dev.dialtap.cli.format.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What the HTML report has beyond the tables: totals, spend over time, top spenders, cache savings and unpriced marks. */
final class SpendPage {
    private static final int TOP_SPENDERS = 10;

    private final Layout layout;
    private final Groups days;
    private final Groups spenders;
    private final UnpricedCauses rowCauses;
    private final UnpricedCauses spenderCauses;
    private final CacheSavings cache = new CacheSavings();

    SpendPage(Layout layout) {
        this.layout = layout;
        List<Key> who = layout.keys().stream().filter(key -> !key.isTime()).toList();
        days = new Groups(List.of(Key.parse("day", layout.zone())));
        spenders = new Groups(who.isEmpty() ? List.of(Key.parse("project", layout.zone())) : who);
        rowCauses = new UnpricedCauses(layout.keys());
        spenderCauses = new UnpricedCauses(spenders.keys());
    }

    void add(Call call) {
        days.add(call);
        spenders.add(call);
        rowCauses.add(call);
        spenderCauses.add(call);
        cache.add(call.priced());
    }

    List<Panel> panels(Totals total) {
        List<Panel> panels = new ArrayList<>(List.of(headline(total), SpendChart.of(days.rows()), topSpenders()));
        if (total.tokens().cached() > 0 || total.tokens().cacheWrite() > 0) {
            panels.add(cache.panel());
        }
        return panels;
    }

    /**
     * Names the causes below each row with unpriced calls. Unless the rows are sorted by time, those of unknown cost
     * come first, since they may be expensive.
     */
    Table<Groups.Row> markUnpriced(Table<Groups.Row> table) {
        boolean byTime = layout.keys().stream().anyMatch(Key::isTime);
        List<Groups.Row> rows = table.rows().stream()
                .sorted(Comparator.comparing(row -> byTime || !row.cost().isUnknown()))
                .toList();
        return new Table<>(table.name(), table.title(), table.columns(), rows, table.total(), rowCauses::remark);
    }

    private Panel headline(Totals total) {
        Panel.Figure calls = Panel.Figure.count("Calls", total.calls());
        List<Panel.Figure> figures = layout.repriced()
                ? List.of(
                        total.priced().figure("Repriced cost", ""),
                        total.logged().figure("Logged cost", ""),
                        calls)
                : List.of(
                        total.logged().figure("Cost", ""),
                        calls,
                        Panel.Figure.count(
                                "Tokens",
                                total.tokens().prompt() + total.tokens().completion()));
        return new Panel("In all", Panel.Style.HEADLINE, figures, "");
    }

    /** The most expensive groups, and then those of unknown cost with the most calls. */
    private Panel topSpenders() {
        List<Groups.Row> rows = spenders.rows();
        Stream<Groups.Row> known = rows.stream().filter(row -> !row.cost().isUnknown());
        Stream<Groups.Row> unknown = rows.stream()
                .filter(row -> row.cost().isUnknown())
                .sorted(Comparator.comparingLong(row -> -row.totals().calls()));
        List<Panel.Figure> figures = Stream.concat(known.limit(TOP_SPENDERS), unknown.limit(TOP_SPENDERS))
                .map(row -> row.cost()
                        .figure(
                                row.names().stream().map(Names::forPeople).collect(joining(" · ")),
                                spenderCauses.remark(row)))
                .toList();
        return new Panel("Top spenders by " + Key.inWords(spenders.keys()), Panel.Style.RANKING, figures, "");
    }
}
