package dev.dialtap.cli.format;

import dev.dialtap.cli.report.Column;
import dev.dialtap.cli.report.Key;
import dev.dialtap.cli.report.Totals;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a report is to show.
 *
 * @param account whom a FOCUS report names as the billing account
 */
public record Layout(List<Key> keys, ZoneId zone, boolean repriced, String account) {
    List<Column> columns() {
        return Column.of(repriced);
    }

    List<String> titles() {
        return Stream.concat(keys.stream().map(Key::name), columns().stream().map(Column::title))
                .toList();
    }

    List<String> figures(Totals totals) {
        return columns().stream().map(column -> column.textOf(totals)).toList();
    }
}
