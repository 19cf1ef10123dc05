package dev.dialtap.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import dev.dialtap.cli.report.CacheSavings;
import dev.dialtap.cli.report.Call;
import dev.dialtap.cli.report.Column;
import dev.dialtap.cli.report.Groups;
import dev.dialtap.cli.report.Key;
import dev.dialtap.cli.report.Summary;
import dev.dialtap.cli.report.Totals;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One page that needs no other file and runs no script. */
final class HtmlReport implements Report {
    private static final int TOP_SPENDERS = 10;
    private static final int MAX_ROWS = 1_000;
    private static final MathContext SMALL_AMOUNTS = new MathContext(3);

    private final Layout layout;
    private final Groups groups;
    private final Groups days;
    private final Groups spenders;
    private final CacheSavings cache = new CacheSavings();

    HtmlReport(Layout layout) {
        this.layout = layout;
        groups = new Groups(layout.keys());
        days = new Groups(List.of(Key.parse("day", layout.zone())));
        List<Key> who = layout.keys().stream().filter(key -> !key.isTime()).toList();
        spenders = new Groups(who.isEmpty() ? List.of(Key.parse("project", layout.zone())) : who);
    }

    @Override
    public void add(Call call) {
        groups.add(call);
        days.add(call);
        spenders.add(call);
        cache.add(call.priced());
    }

    @Override
    public void write(Summary summary, Writer out) throws IOException {
        HtmlPage page = new HtmlPage(
                summary.coverage(),
                summary.warnings(layout.repriced()),
                headline(summary.total()),
                chart(),
                spenders.keys().stream().map(key -> title(key.name())).collect(Collectors.joining(" and ")),
                topSpenders(),
                List.of(
                        amount("Saved on reads", cache.onReads()),
                        amount("Extra paid for writes", cache.writePremium()),
                        amount("Net saving", cache.onReads().subtract(cache.writePremium()))),
                cache.unratedTokens(),
                table(summary.total()));
        try (Reader template = new InputStreamReader(
                requireNonNull(HtmlReport.class.getResourceAsStream("report.html.mustache")), UTF_8)) {
            out.write(Mustache.compiler().zeroIsFalse(true).compile(template).execute(page));
        }
    }

    private List<HtmlPage.Figure> headline(Totals total) {
        return layout.repriced()
                ? List.of(
                        amount("Repriced cost", total.repricedCost()),
                        amount("Logged cost", total.cost()),
                        count("Calls", total.calls()))
                : List.of(
                        amount("Cost", total.cost()),
                        count("Calls", total.calls()),
                        count("Tokens", total.tokens().prompt() + total.tokens().completion()));
    }

    private HtmlPage.Chart chart() {
        SpendChart chart = SpendChart.of(days.rows());
        NavigableMap<String, BigDecimal> costs = chart.costs();
        BigDecimal peak = costs.values().stream().reduce(BigDecimal.ZERO, BigDecimal::max);
        return new HtmlPage.Chart(
                chart.unit(),
                costs.entrySet().stream()
                        .map(step -> bar(step.getKey(), step.getValue(), peak))
                        .toList(),
                costs.isEmpty() ? "" : costs.firstKey(),
                costs.size() < 2 ? "" : costs.lastKey(),
                rounded(peak));
    }

    private List<HtmlPage.Bar> topSpenders() {
        List<Groups.Row> rows = spenders.rows();
        return rows.stream()
                .limit(TOP_SPENDERS)
                .map(row -> bar(
                        String.join(" · ", names(row)),
                        row.totals().repricedCost(),
                        rows.get(0).totals().repricedCost()))
                .toList();
    }

    private HtmlPage.Table table(Totals total) {
        List<Groups.Row> rows = groups.rows();
        List<String> titles = layout.titles().stream().map(HtmlReport::title).toList();
        int keys = layout.keys().size();
        return new HtmlPage.Table(
                new HtmlPage.Row(titles.subList(0, keys), titles.subList(keys, titles.size())),
                rows.stream()
                        .limit(MAX_ROWS)
                        .map(row -> new HtmlPage.Row(names(row), layout.figures(row.totals())))
                        .toList(),
                new HtmlPage.Row(
                        IntStream.range(0, keys)
                                .mapToObj(at -> at == 0 ? "Total" : "")
                                .toList(),
                        layout.figures(total)),
                Math.max(0, rows.size() - MAX_ROWS));
    }

    private static List<String> names(Groups.Row row) {
        return row.names().stream().map(Names::forPeople).toList();
    }

    private static String title(String column) {
        return column.startsWith("tag:") ? column : column.replace('_', ' ');
    }

    private static HtmlPage.Bar bar(String label, BigDecimal cost, BigDecimal longest) {
        BigDecimal percent = longest.signum() <= 0
                ? BigDecimal.ZERO
                : cost.max(BigDecimal.ZERO).movePointRight(2).divide(longest, 1, RoundingMode.UP);
        return new HtmlPage.Bar(amount(label, cost), percent.toPlainString());
    }

    private static HtmlPage.Figure amount(String label, BigDecimal amount) {
        return new HtmlPage.Figure(label, rounded(amount), Column.exact(amount));
    }

    private static HtmlPage.Figure count(String label, long count) {
        return new HtmlPage.Figure(label, String.format(Locale.ROOT, "%,d", count), Long.toString(count));
    }

    private static String rounded(BigDecimal amount) {
        return amount.abs().compareTo(BigDecimal.ONE) < 0
                ? Column.exact(amount.round(SMALL_AMOUNTS))
                : String.format(Locale.ROOT, "%,.2f", amount);
    }
}
