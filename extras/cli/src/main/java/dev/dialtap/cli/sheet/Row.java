package dev.dialtap.cli.sheet;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One row, read by column name. An unusable value throws {@link IllegalArgumentException}, naming the row's location.
 */
public final class Row {
    private static final Pattern UNICODE_SPACE = Pattern.compile("\\p{Z}");

    /**
     * The values that an error message may quote. A value with letters could be an API key's name or an email address.
     */
    private static final Pattern SAFE_TO_SHOW = Pattern.compile("[^\\p{L}@]{1,40}");

    /** Matches a count such as 1.23E+08, which a spreadsheet has rounded to fit its column. */
    private static final Pattern SHORTENED = Pattern.compile("[1-9]([.,]\\d{1,5})?E\\+\\d\\d");

    private static final BigDecimal MAX_COUNT = BigDecimal.TEN.pow(15);

    private final String place;
    private final Header header;
    private final List<String> cells;
    private final Conventions conventions;

    /** Hints for an ambiguous value: first the notations used elsewhere in its column, then the delimiter. */
    record Conventions(String delimiter, Function<String, Set<Notation>> notations) {}

    Row(String place, Header header, List<String> cells, Conventions conventions) {
        this.place = place;
        this.header = header;
        this.cells = cells;
        this.conventions = conventions;
    }

    /** A row that no spreadsheet has touched, such as the members of a JSON object. */
    public static Row of(String place, Header header, List<String> cells) {
        return new Row(place, header, cells, new Conventions(",", column -> Set.of(Notation.DECIMAL_POINT)));
    }

    public Header header() {
        return header;
    }

    /** The first cell that is not blank. */
    public String firstText() {
        return cells.stream()
                .filter(cell -> !cell.isBlank())
                .findFirst()
                .orElse("")
                .strip();
    }

    /** Empty if the table or the row has no such cell. A no-break space becomes a plain one. */
    public String optional(String column) {
        int index = header.indexOf(column);
        if (index >= 0 && header.isDuplicate(index)) {
            throw fault("the header has the column " + column + " twice");
        }
        return index < 0 || index >= cells.size()
                ? ""
                : UNICODE_SPACE.matcher(cells.get(index)).replaceAll(" ").strip();
    }

    public String text(String column) {
        int index = header.indexOf(column);
        if (index < 0 || index >= cells.size()) {
            throw fault(index < 0 ? "it has no column " + column : "it ends before the column " + column);
        }
        String text = optional(column);
        if (text.indexOf('\uFFFD') >= 0) {
            throw fault("its " + column + " is not in UTF-8. Save the file as CSV in UTF-8");
        }
        return text;
    }

    public BigDecimal number(String column) {
        return parse(column, text -> Numbers.parse(text, mark -> isDecimalMark(column, mark)));
    }

    public long count(String column) {
        return parse(column, text -> {
            if (SHORTENED.matcher(text).matches()) {
                throw new IllegalArgumentException(
                        "has lost digits in a spreadsheet. Use the file as it was downloaded");
            }
            // A count has no fraction, so the dot in 1.234 is a thousands separator unless its column has decimals
            // elsewhere.
            BigDecimal count = Numbers.parse(
                    text, mark -> conventions.notations().apply(column).contains(mark));
            if (count.signum() < 0 || count.scale() > 0 || count.compareTo(MAX_COUNT) > 0) {
                throw new IllegalArgumentException("is no count");
            }
            return count.longValueExact();
        });
    }

    /** An empty cell is 0, but the column must exist. */
    public long countOrZero(String column) {
        return text(column).isEmpty() ? 0 : count(column);
    }

    /** Whether any cell is a date. */
    public boolean hasDate() {
        return cells.stream().anyMatch(cell -> Dates.isDate(cell.strip()));
    }

    /** The cell as an instant. A bare date means midnight, and a time without an offset is in UTC. */
    public Instant time(String column) {
        return parse(
                column, text -> Dates.parse(text, () -> conventions.notations().apply(column)));
    }

    public IllegalArgumentException fault(String reason) {
        return new IllegalArgumentException(place + ": " + reason + ".");
    }

    private boolean isDecimalMark(String column, Notation mark) {
        Set<Notation> shown = conventions.notations().apply(column);
        if (shown.contains(Notation.DECIMAL_POINT) != shown.contains(Notation.DECIMAL_COMMA)) {
            return shown.contains(mark);
        }
        if (shown.isEmpty() && conventions.delimiter().equals(mark == Notation.DECIMAL_POINT ? "," : ";")) {
            return true;
        }
        throw new IllegalArgumentException(
                "may have decimals or a thousands separator. Save the file without thousands separators, and with another number of decimals than three");
    }

    private <T> T parse(String column, Function<String, T> parser) {
        String text = text(column);
        if (text.isEmpty()) {
            throw fault("its " + column + " is empty");
        }
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            String shown = SAFE_TO_SHOW.matcher(text).matches() ? " '" + text + "'" : "";
            throw fault("its " + column + shown + " " + e.getMessage());
        }
    }
}
