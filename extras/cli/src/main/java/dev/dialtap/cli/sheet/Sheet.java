package dev.dialtap.cli.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.cli.read.LogText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;

/** A CSV file whose header may follow title rows. Content that cannot be used throws {@link IllegalArgumentException}. */
public final class Sheet {
    private static final int MAX_TITLE_LINES = 50;
    private static final String DELIMITERS = ",;\t|";

    private final Path file;
    private final Predicate<Header> isHeader;
    private final String expected;
    private final Map<String, Set<Notation>> notations = new HashMap<>();

    /** {@code expected} completes the message "it has no header ...". */
    public Sheet(Path file, Predicate<Header> isHeader, String expected) {
        this.file = file;
        this.isHeader = isHeader;
        this.expected = expected;
    }

    /** Reads text in UTF-8, or in UTF-16 with a byte order mark, and undoes gzip. */
    public static <T> T readText(Path file, IOFunction<BufferedReader, T> reader) throws IOException {
        return LogText.read(file, bytes -> reader.apply(new BufferedReader(new InputStreamReader(bytes, UTF_8))));
    }

    /** Passes on each row that is neither empty nor a repeat of the header. */
    public Header read(Consumer<Row> rows) throws IOException {
        return readText(file, text -> read(text, rows));
    }

    /** Reads from the file's text, which the caller has opened. */
    public Header read(BufferedReader text, Consumer<Row> rows) throws IOException {
        for (int number = 1; number <= MAX_TITLE_LINES; number++) {
            String line = text.readLine();
            for (int at = 0; line != null && at < DELIMITERS.length(); at++) {
                CSVFormat format = CSVFormat.RFC4180
                        .builder()
                        .setDelimiter(DELIMITERS.charAt(at))
                        .setIgnoreSurroundingSpaces(true)
                        .get();
                Header header = headerOf(line, format);
                if (isHeader.test(header)) {
                    readRows(text, format, header, number, rows);
                    return header;
                }
            }
        }

        throw new IllegalArgumentException(
                file + ": it has no header " + expected + ". If it is a workbook, save it as CSV in UTF-8.");
    }

    private static Header headerOf(String line, CSVFormat format) throws IOException {
        try (CSVParser parser = CSVParser.parse(line, format)) {
            return new Header(parser.stream().flatMap(CSVRecord::stream).toList());
        } catch (UncheckedIOException otherDelimiterOrTitle) {
            return new Header(List.of());
        }
    }

    private void readRows(BufferedReader text, CSVFormat format, Header header, int headerLine, Consumer<Row> rows)
            throws IOException {
        Row.Conventions conventions = new Row.Conventions(format.getDelimiterString(), this::notationsOf);
        CSVParser parser = CSVParser.parse(text, format);
        long line = headerLine + 1L;
        try {
            for (CSVRecord record : parser) {
                List<String> cells = record.toList();
                Row row = new Row(file + ":" + line, header, cells, conventions);
                if (!cells.stream().skip(header.size()).allMatch(String::isBlank)) {
                    throw row.fault("it has more cells than the header. Put quotes around a value with a '"
                            + format.getDelimiterString() + "'");
                }
                if (!cells.stream().allMatch(String::isBlank) && !header.isRepeatedBy(cells)) {
                    rows.accept(row);
                }
                line = headerLine + parser.getCurrentLineNumber() + 1;
            }
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw new IllegalArgumentException(
                        file + ":" + line + ": a quote is not closed, or text follows it.", e);
            }
            throw e.getCause();
        }
    }

    /** Rereads the file to find a column's notations, which only an ambiguous value needs. A pipe cannot be reread. */
    private Set<Notation> notationsOf(String column) {
        return notations.computeIfAbsent(column, unused -> {
            Set<Notation> found = EnumSet.noneOf(Notation.class);
            if (Files.isRegularFile(file)) {
                Uncheck.get(() -> read(row -> {
                    Numbers.notationOf(row.optional(column)).ifPresent(found::add);
                    Dates.notationOf(row.optional(column)).ifPresent(found::add);
                }));
            }
            return found;
        });
    }
}
