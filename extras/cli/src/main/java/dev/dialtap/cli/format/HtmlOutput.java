package dev.dialtap.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** One page that needs no other file and runs no script. The template escapes every text. */
public final class HtmlOutput {
    private static final int MAX_ROWS = 1_000;

    // The records are public because the template reads them by reflection.
    public record Page(String title, String summary, List<String> warnings, List<Section> panels, List<Grid> tables) {}

    public record Section(String title, String style, boolean timeline, List<Bar> figures, String note) {}

    /** A figure, and its size as a percentage of the largest in its panel. */
    public record Bar(Value figure, String percent, String remark) {}

    public record Grid(String title, List<Value> head, List<Row> rows, List<Row> total) {
        public int span() {
            return head.size();
        }
    }

    public record Row(List<Value> cells, String remark) {}

    public record Value(String label, String kind, String shown, String exact) {}

    private HtmlOutput() {}

    static void write(Document document, Writer out) throws IOException {
        List<String> warnings = new ArrayList<>(document.warnings());
        document.tables().stream()
                .filter(table -> table.rows().size() > MAX_ROWS)
                .forEach(table -> warnings.add(String.format(
                        Locale.ROOT,
                        "The table “%s” shows the first %,d of its %,d rows. Any total counts them all, and the JSON format lists them all.",
                        table.title(),
                        MAX_ROWS,
                        table.rows().size())));
        Page page = new Page(
                document.title(),
                document.summary(),
                warnings,
                document.panels().stream()
                        .filter(panel -> !panel.figures().isEmpty())
                        .map(HtmlOutput::section)
                        .toList(),
                document.tables().stream()
                        .filter(table -> !table.rows().isEmpty())
                        .map(HtmlOutput::grid)
                        .toList());
        try (Reader template = new InputStreamReader(
                requireNonNull(HtmlOutput.class.getResourceAsStream("page.html.mustache")), UTF_8)) {
            out.write(Mustache.compiler()
                    .emptyStringIsFalse(true)
                    .withEscaper(text -> Escapers.HTML.escape(Names.printable(text)))
                    .compile(template)
                    .execute(page));
        }
    }

    private static Section section(Panel panel) {
        List<Cell> amounts = panel.figures().stream()
                .filter(figure -> figure.kind() == Column.Kind.MONEY)
                .map(Panel.Figure::value)
                .toList();
        Rounding rounding = Rounding.of(amounts.stream());
        BigDecimal largest = amounts.stream().map(HtmlOutput::barSize).reduce(BigDecimal.ZERO, BigDecimal::max);
        List<Bar> bars = panel.figures().stream()
                .map(figure -> new Bar(
                        value(figure.label(), figure.kind(), figure.value(), rounding),
                        percent(barSize(figure.value()), largest),
                        figure.remark()))
                .toList();
        return new Section(
                panel.title(), cssClass(panel.style()), panel.style() == Panel.Style.TIMELINE, bars, panel.note());
    }

    private static BigDecimal barSize(Cell cell) {
        return requireNonNullElse(cell.number(), BigDecimal.ZERO).max(BigDecimal.ZERO);
    }

    private static String percent(BigDecimal part, BigDecimal whole) {
        return whole.signum() == 0
                ? "0"
                : part.movePointRight(2).divide(whole, 1, RoundingMode.UP).toPlainString();
    }

    private static <R> Grid grid(Table<R> table) {
        List<Column<R>> columns = table.columns().stream()
                .filter(column -> isWorthItsWidth(column, table))
                .sorted(Comparator.comparing(Column::kind))
                .toList();
        List<R> rows = table.rows().stream().limit(MAX_ROWS).toList();
        Rounding rounding = Rounding.of(columns.stream()
                .filter(column -> column.kind() == Column.Kind.MONEY)
                .flatMap(column -> rows.stream().map(column::of)));
        BiFunction<Column<R>, Cell, Value> show =
                (column, cell) -> value(heading(column), column.kind(), cell, rounding);
        List<Value> head =
                columns.stream().map(column -> show.apply(column, Cell.UNKNOWN)).toList();
        List<Row> body = new ArrayList<>();
        for (R row : rows) {
            body.add(new Row(
                    columns.stream()
                            .map(column -> show.apply(column, column.of(row)))
                            .toList(),
                    table.remark().apply(row)));
        }
        R total = table.total();
        return new Grid(
                table.title(), head, body, total == null ? List.of() : List.of(totalRow(columns, total, rounding)));
    }

    /** Whether to show the column. Columns of all-zero counts or all-empty texts are omitted. */
    private static <R> boolean isWorthItsWidth(Column<R> column, Table<R> table) {
        return column.kind() == Column.Kind.NAME
                || column.kind() == Column.Kind.MONEY
                || table.rows().stream()
                        .map(column::of)
                        .anyMatch(cell -> !cell.equals(Cell.UNKNOWN) && !cell.equals(Cell.of(0)));
    }

    private static <R> Row totalRow(List<Column<R>> columns, R total, Rounding rounding) {
        return new Row(
                columns.stream()
                        .map(column -> column.kind() == Column.Kind.NAME
                                ? new Value(
                                        "", cssClass(column.kind()), column.equals(columns.get(0)) ? "Total" : "", "")
                                : value(heading(column), column.kind(), column.of(total), rounding))
                        .toList(),
                "");
    }

    private static Value value(String label, Column.Kind kind, Cell cell, Rounding rounding) {
        return new Value(
                label, cssClass(kind), rounding.show(kind, cell), kind == Column.Kind.MONEY ? cell.text() : "");
    }

    private static String heading(Column<?> column) {
        return column.name().startsWith("tag:") ? column.name() : column.name().replace('_', ' ');
    }

    private static String cssClass(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
