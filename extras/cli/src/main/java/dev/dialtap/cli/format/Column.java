package dev.dialtap.cli.format;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table whose rows are of type {@code R}.
 *
 * @param name its name in CSV and JSON, as in {@code prompt_tokens}
 */
public record Column<R>(String name, Kind kind, Function<R, Cell> value) {
    /** What a column holds. The HTML page sorts columns in this order, so that the cost stands next to the names. */
    public enum Kind {
        /** Identifies the row, and is left blank in the total. */
        NAME,
        /** Rounded on the HTML page, and exact in the other formats. */
        MONEY,
        NUMBER,
        TEXT;

        boolean isFigure() {
            return this == MONEY || this == NUMBER;
        }
    }

    public static <R> Column<R> name(String name, Function<R, String> value) {
        return new Column<>(name, Kind.NAME, row -> Cell.of(value.apply(row)));
    }

    /** One column for each name, which reads the row's value at the same index. */
    public static <R> List<Column<R>> names(List<String> names, Function<R, List<String>> values) {
        return IntStream.range(0, names.size())
                .mapToObj(at -> name(names.get(at), (R row) -> values.apply(row).get(at)))
                .toList();
    }

    public static <R> Column<R> text(String name, Function<R, String> value) {
        return new Column<>(name, Kind.TEXT, row -> Cell.of(value.apply(row)));
    }

    public static <R> Column<R> number(String name, Function<R, @Nullable Number> value) {
        return new Column<>(name, Kind.NUMBER, row -> Cell.of(value.apply(row)));
    }

    public static <R> Column<R> money(String name, Function<R, @Nullable BigDecimal> value) {
        return new Column<>(name, Kind.MONEY, row -> Cell.of(value.apply(row)));
    }

    Cell of(R row) {
        return value.apply(row);
    }

    String forPeople(R row) {
        String text = of(row).text();
        return kind == Kind.NAME ? Names.forPeople(text) : Names.printable(text);
    }
}
