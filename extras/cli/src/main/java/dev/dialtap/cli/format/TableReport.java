package dev.dialtap.cli.format;

import dev.dialtap.cli.report.Call;
import dev.dialtap.cli.report.Groups;
import dev.dialtap.cli.report.Summary;
import dev.dialtap.cli.report.Totals;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Columns for a terminal, with the figures lined up at the decimal point. */
final class TableReport implements Report {
    // One very long name must not push every other row's figures off the screen.
    private static final int MAX_PADDING = 64;

    private final Layout layout;
    private final Groups groups;

    TableReport(Layout layout) {
        this.layout = layout;
        groups = new Groups(layout.keys());
    }

    @Override
    public void add(Call call) {
        groups.add(call);
    }

    @Override
    public void write(Summary summary, Writer out) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        for (Groups.Row row : groups.rows()) {
            rows.add(cells(row.names().stream().map(Names::forPeople), row.totals()));
        }
        int keys = layout.keys().size();
        rows.add(cells(IntStream.range(0, keys).mapToObj(at -> at == 0 ? "total" : ""), summary.total()));
        IntStream.range(keys, layout.titles().size()).forEach(column -> alignPoints(rows, column));
        rows.add(0, layout.titles().stream().map(Names::printable).toList());

        int[] widths = IntStream.range(0, layout.titles().size())
                .map(column -> Math.min(MAX_PADDING, widest(rows, column, TableReport::width)))
                .toArray();
        List<String> rule = IntStream.of(widths).mapToObj("-"::repeat).toList();
        rows.add(rows.size() - 1, rule);
        for (List<String> row : rows) {
            out.write(line(row, widths));
        }
        out.write("\n" + summary.coverage() + "\n");
    }

    private List<String> cells(Stream<String> names, Totals totals) {
        return Stream.concat(names, layout.figures(totals).stream()).collect(Collectors.toCollection(ArrayList::new));
    }

    private String line(List<String> cells, int[] widths) {
        List<String> padded = new ArrayList<>();
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
            padded.add(column < layout.keys().size() ? cell + padding : padding + cell);
        }
        return String.join("  ", padded).stripTrailing() + "\n";
    }

    private static void alignPoints(List<List<String>> rows, int column) {
        int longest = widest(rows, column, TableReport::fraction);
        rows.forEach(row -> row.set(column, row.get(column) + " ".repeat(longest - fraction(row.get(column)))));
    }

    private static int widest(List<List<String>> rows, int column, Function<String, Integer> measure) {
        return rows.stream()
                .mapToInt(row -> measure.apply(row.get(column)))
                .max()
                .orElse(0);
    }

    /** The length of the point and the digits after it. */
    private static int fraction(String figure) {
        return figure.contains(".") ? figure.length() - figure.indexOf('.') : 0;
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
