package dev.dialtap.cli.format;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes rows as RFC 4180 has them, with the line ends that shell tools expect. */
final class Csv {
    // A spreadsheet that splits at semicolons or tabs would otherwise find a cell of its own inside a name.
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;\"\\t\\r\\n]");

    private Csv() {}

    static void writeRow(List<String> cells, Writer out) throws IOException {
        out.write(cells.stream().map(Csv::quoted).collect(Collectors.joining(",", "", "\n")));
    }

    private static String quoted(String cell) {
        return NEEDS_QUOTES.matcher(cell).find() ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }
}
