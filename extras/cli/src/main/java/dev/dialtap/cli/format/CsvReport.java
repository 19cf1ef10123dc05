package dev.dialtap.cli.format;

import dev.dialtap.cli.report.Call;
import dev.dialtap.cli.report.Groups;
import dev.dialtap.cli.report.Summary;
import java.io.IOException;
import java.io.Writer;
import java.util.stream.Stream;

/** A header and the rows. It has no total, so that a column adds up. */
final class CsvReport implements Report {
    private final Layout layout;
    private final Groups groups;

    CsvReport(Layout layout) {
        this.layout = layout;
        groups = new Groups(layout.keys());
    }

    @Override
    public void add(Call call) {
        groups.add(call);
    }

    @Override
    public void write(Summary summary, Writer out) throws IOException {
        Csv.writeRow(layout.titles(), out);
        for (Groups.Row row : groups.rows()) {
            Csv.writeRow(
                    Stream.concat(
                                    row.names().stream().map(Names::forSpreadsheet),
                                    layout.figures(row.totals()).stream())
                            .toList(),
                    out);
        }
    }
}
