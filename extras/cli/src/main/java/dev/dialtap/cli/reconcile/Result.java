package dev.dialtap.cli.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.dialtap.cli.format.Column;
import dev.dialtap.cli.format.Document;
import dev.dialtap.cli.format.Format;
import dev.dialtap.cli.format.Panel;
import dev.dialtap.cli.format.Table;
import dev.dialtap.cli.reconcile.vendor.Item;
import dev.dialtap.cli.reconcile.vendor.Kind;
import dev.dialtap.cli.report.Span;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a reconciliation, and the document that shows it.
 *
 * @param settings those that would give the log the vendors' rates
 */
public record Result(Scope scope, List<Finding> findings, List<String> settings, Spread spread, List<String> warnings) {
    private static final Comparator<Finding> GAPS_FIRST = Comparator.comparing((Finding finding) -> !finding.isGap())
            .thenComparing(Finding::vendor)
            .thenComparing(Finding::item, Item.ORDER)
            .thenComparing(Finding::call);

    /**
     * @param currency null if the files have no costs
     * @param ownerKey the name of the key that the total is spread by
     * @param complete false if the files lack pages, or days of the period on which the log has calls
     */
    record Scope(String vendors, Span span, @Nullable String currency, String ownerKey, boolean complete) {}

    public Result {
        findings = findings.stream().sorted(GAPS_FIRST).toList();
    }

    public boolean agrees() {
        return gaps().isEmpty();
    }

    public boolean isComplete() {
        return scope.complete;
    }

    private List<Finding> gaps() {
        return findings.stream().filter(Finding::isGap).toList();
    }

    /** Builds the document. CSV prints only the first table, so there the spread goes first if it is asked for. */
    public Document document(Format format, boolean withSpread, List<String> allWarnings) {
        List<Table<?>> tables = new ArrayList<>(List.of(findingsTable(format)));
        if (!agrees() || format == Format.JSON) {
            tables.add(format == Format.HTML ? 0 : tables.size(), causesTable());
        }
        if (!settings.isEmpty() || format == Format.JSON) {
            tables.add(
                    format == Format.HTML ? tables.size() - 1 : tables.size(),
                    new Table<>(
                            "settings",
                            "Settings for the vendor's rates",
                            List.of(Column.<String>text("setting", line -> line)),
                            settings,
                            null));
        }
        if (withSpread) {
            tables.add(format == Format.CSV || format == Format.HTML ? 0 : tables.size(), spreadTable());
        }
        List<Document.Fact> facts = List.of(
                new Document.Fact("from", scope.span.firstDay()),
                new Document.Fact("to", scope.span.lastDay()),
                new Document.Fact("currency", scope.currency),
                new Document.Fact("gaps", gaps().size()));
        return new Document(
                "Reconciliation with " + scope.vendors, summary(), allWarnings, facts, List.of(headline()), tables);
    }

    private String summary() {
        String verdict =
                agrees() ? "All rows agree." : "Rows that differ: " + gaps().size() + " of " + findings.size() + ".";
        return "The log against " + scope.vendors + " from " + scope.span.firstDay() + " to " + scope.span.lastDay()
                + " (UTC). "
                + (scope.currency == null
                        ? "The files have no costs, so only quantities are compared. "
                        : "Costs are in " + scope.currency + ". ")
                + verdict + (scope.complete ? "" : " The vendor's files are incomplete.");
    }

    private Panel headline() {
        List<Panel.Figure> figures = new ArrayList<>();
        BiConsumer<String, Function<Finding, @Nullable BigDecimal>> money =
                (label, cost) -> Optional.ofNullable(sum(findings, cost))
                        .ifPresent(total -> figures.add(Panel.Figure.money(label, total)));
        money.accept("Vendor's cost", finding -> finding.billed().cost());
        money.accept("Logged cost", finding -> finding.log().cost());
        money.accept("Difference", Finding::difference);
        figures.add(Panel.Figure.count("Rows that differ", gaps().size()));
        return new Panel("Totals", Panel.Style.HEADLINE, figures, "");
    }

    /** The findings table. CSV and JSON get every column, and the other formats only the informative ones. */
    private Table<Finding> findingsTable(Format format) {
        boolean forPrograms = format == Format.CSV || format == Format.JSON;
        List<Column<Finding>> columns = new ArrayList<>();
        columns.add(Column.name("day", finding -> finding.item().day().toString()));
        if (forPrograms || findings.stream().map(Finding::vendor).distinct().count() > 1) {
            columns.add(Column.name("vendor", Finding::vendor));
        }
        columns.add(Column.name(
                "model",
                finding -> forPrograms || !finding.item().model().isEmpty()
                        ? finding.item().model()
                        : "(all)"));
        if (forPrograms
                || findings.stream()
                        .anyMatch(finding -> finding.item().kind() != Kind.ALL
                                || finding.call().isEmpty())) {
            columns.add(Column.name("kind", finding -> finding.item().kind().toString()));
        }
        if (forPrograms || findings.stream().anyMatch(finding -> !finding.call().isEmpty())) {
            columns.add(Column.text("call", Finding::call));
        }
        columns.add(Column.number("log_quantity", finding -> finding.log().quantity()));
        columns.add(Column.number("vendor_quantity", finding -> finding.billed().quantity()));
        if (forPrograms || scope.currency != null) {
            columns.add(Column.money("log_cost", finding -> finding.log().cost()));
            columns.add(Column.money("vendor_cost", finding -> finding.billed().cost()));
        }
        Finding total = total();
        columns.add(Column.text(
                "cause",
                finding ->
                        finding.equals(total) ? "" : finding.verdict().cause().toString()));
        if (forPrograms) {
            columns.add(Column.money("difference", Finding::difference));
            columns.add(
                    Column.number("implied_rate", finding -> finding.verdict().impliedRate()));
            columns.add(Column.text("setting", finding -> finding.verdict().setting()));
        }
        if (format != Format.HTML) {
            columns.add(Column.text("detail", finding -> finding.verdict().detail()));
        }
        return new Table<>(
                "rows",
                "Comparison",
                columns,
                findings,
                scope.currency == null ? null : total,
                finding -> finding.verdict().detail());
    }

    private Table<Cause> causesTable() {
        Map<Cause, List<Finding>> byCause =
                gaps().stream().collect(groupingBy(finding -> finding.verdict().cause()));
        Function<Cause, List<Finding>> rows = cause -> requireNonNull(byCause.get(cause));
        List<Column<Cause>> columns = List.of(
                Column.name("cause", Cause::toString),
                Column.number("rows", cause -> rows.apply(cause).size()),
                Column.money("difference", cause -> sum(rows.apply(cause), Finding::difference)));
        List<Cause> causes = byCause.keySet().stream().sorted().toList();
        return new Table<>("causes", "Gaps by cause, as the vendor's cost less the log's", columns, causes, null);
    }

    private Table<Spread.Share> spreadTable() {
        int decimals = Currency.getAvailableCurrencies().stream()
                .filter(currency ->
                        currency.getCurrencyCode().equals(scope.currency) && currency.getDefaultFractionDigits() >= 0)
                .mapToInt(Currency::getDefaultFractionDigits)
                .findFirst()
                .orElse(2);
        List<Spread.Share> shares = spread.shares(decimals);
        Spread.Share total = new Spread.Share(
                new Spread.Payer("", false),
                sum(shares, Spread.Share::logCost),
                requireNonNullElse(sum(shares, Spread.Share::amount), BigDecimal.ZERO));
        List<Column<Spread.Share>> columns = List.of(
                Column.name(scope.ownerKey, share -> share.payer().name()),
                Column.money("amount", Spread.Share::amount),
                Column.money("log_cost", Spread.Share::logCost),
                Column.text("note", share -> share.payer().remainder() ? "remainder" : ""));
        return new Table<>("spread", "The vendor's total by " + scope.ownerKey, columns, shares, total);
    }

    /** Null if no row has the amount. */
    private static <R> @Nullable BigDecimal sum(List<R> rows, Function<R, @Nullable BigDecimal> amount) {
        return rows.stream()
                .flatMap(row -> Stream.ofNullable(amount.apply(row)))
                .reduce(BigDecimal::add)
                .orElse(null);
    }

    /** The table's total row. Only its costs are shown. */
    private Finding total() {
        return new Finding(
                "",
                new Item(scope.span.firstDay(), Item.ANY_MODEL, Kind.ALL),
                "",
                new Finding.Side(null, sum(findings, finding -> finding.log().cost())),
                new Finding.Side(null, sum(findings, finding -> finding.billed().cost())),
                Finding.Verdict.EQUAL);
    }
}
