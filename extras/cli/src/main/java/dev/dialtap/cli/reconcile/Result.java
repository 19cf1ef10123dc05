package dev.dialtap.cli.reconcile;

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
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outcome of a reconciliation, and the document that shows it. */
public final class Result {
    private static final Comparator<Finding> GAPS_FIRST = Comparator.comparing((Finding finding) -> !finding.isGap())
            .thenComparing(Finding::vendor)
            .thenComparing(Finding::item, Item.ORDER)
            .thenComparing(Finding::call);

    private final Scope scope;
    private final List<Finding> findings;
    private final List<Finding> gaps;
    private final List<String> settings;
    private final Spread spread;
    private final List<String> warnings;

    /**
     * @param currency null if the files have no costs
     * @param ownerKey the name of the key that the total is spread by
     * @param complete false if the files lack pages, or days of the period on which the log has calls
     */
    record Scope(String vendors, Span span, @Nullable String currency, String ownerKey, boolean complete) {}

    private record CauseTotal(Cause cause, List<Finding> findings) {}

    Result(Scope scope, List<Finding> findings, List<String> settings, Spread spread, List<String> warnings) {
        this.scope = scope;
        this.findings = findings.stream().sorted(GAPS_FIRST).toList();
        gaps = this.findings.stream().filter(Finding::isGap).toList();
        this.settings = settings;
        this.spread = spread;
        this.warnings = warnings;
    }

    public boolean agrees() {
        return gaps.isEmpty();
    }

    public boolean isComplete() {
        return scope.complete;
    }

    public List<String> warnings() {
        return warnings;
    }

    /** CSV has only the first table, which is the spread if that is asked for. */
    public Document document(Format format, boolean withSpread, List<String> allWarnings) {
        List<Table<?>> tables = new ArrayList<>(List.of(findingsTable(format)));
        if (!gaps.isEmpty() || format == Format.JSON) {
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
                Document.Fact.text("from", scope.span.firstDay()),
                Document.Fact.text("to", scope.span.lastDay()),
                Document.Fact.text("currency", scope.currency),
                Document.Fact.number("gaps", gaps.size()));
        return new Document(
                "Reconciliation with " + scope.vendors, summary(), allWarnings, facts, List.of(headline()), tables);
    }

    private String summary() {
        String verdict =
                agrees() ? "All rows agree." : "Rows that differ: " + gaps.size() + " of " + findings.size() + ".";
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
        figures.add(Panel.Figure.count("Rows that differ", gaps.size()));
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

    private Table<CauseTotal> causesTable() {
        List<CauseTotal> causes = gaps.stream()
                .collect(groupingBy(finding -> finding.verdict().cause(), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(cause -> new CauseTotal(cause.getKey(), cause.getValue()))
                .toList();
        List<Column<CauseTotal>> columns = List.of(
                Column.name("cause", total -> total.cause.toString()),
                Column.number("rows", total -> total.findings.size()),
                Column.money("difference", total -> sum(total.findings, Finding::difference)));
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

    /** Only the costs of the total are shown. */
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
