package dev.dialtap.cli.sheet;

import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a date or time in ISO form, as Unix seconds, or as spreadsheets write it. */
final class Dates {
    private static final List<DateTimeFormatter> UNAMBIGUOUS = formats(
            "uuuu-M-d",
            "uuuu/M/d",
            "d.M.uuuu",
            "d.M.uu",
            "d-MMM-uuuu",
            "d-MMM-uu",
            "d MMM uuuu",
            "d MMMM uuuu",
            "MMM d, uuuu",
            "MMMM d, uuuu");
    private static final List<DateTimeFormatter> DAY_FIRST = formats("d/M/uuuu", "d/M/uu", "d-M-uuuu");
    private static final List<DateTimeFormatter> MONTH_FIRST = formats("M/d/uuuu", "M/d/uu", "M-d-uuuu");
    private static final String FIX = "Use the file as it was downloaded, or write dates as 2026-12-31";

    private Dates() {}

    /**
     * Parses a date or time.
     *
     * @param ofColumn gives the notations used elsewhere in the column, to decide an ambiguous date such as 1/2/2026
     */
    static Instant parse(String text, Supplier<Set<Notation>> ofColumn) {
        if (text.matches("\\d{10}(\\.0+)?")) {
            return Instant.ofEpochSecond(Long.parseLong(text, 0, 10, 10));
        }
        return parse(text, UNAMBIGUOUS).orElseGet(() -> {
            Optional<Instant> dayFirst = parse(text, DAY_FIRST);
            Optional<Instant> monthFirst = parse(text, MONTH_FIRST);
            if (dayFirst.isEmpty() || monthFirst.isEmpty() || dayFirst.equals(monthFirst)) {
                return dayFirst.or(() -> monthFirst)
                        .orElseThrow(() -> new IllegalArgumentException("is no date. " + FIX));
            }
            Set<Notation> shown = ofColumn.get();
            if (shown.contains(Notation.DAY_FIRST) == shown.contains(Notation.MONTH_FIRST)) {
                throw new IllegalArgumentException("may begin with the day or with the month. " + FIX);
            }
            return shown.contains(Notation.DAY_FIRST) ? dayFirst.get() : monthFirst.get();
        });
    }

    static boolean isDate(String text) {
        return Stream.of(UNAMBIGUOUS, DAY_FIRST, MONTH_FIRST)
                .anyMatch(formats -> parse(text, formats).isPresent());
    }

    /** Whether the date has the day or the month first. Empty if it could be either, or is no such date. */
    static Optional<Notation> notationOf(String text) {
        // Failed parses are slow, and most cells that come here are numbers.
        if (!text.matches("\\d\\d?[/-].*")) {
            return Optional.empty();
        }
        boolean dayFirst = parse(text, DAY_FIRST).isPresent();
        return dayFirst == parse(text, MONTH_FIRST).isPresent()
                ? Optional.empty()
                : Optional.of(dayFirst ? Notation.DAY_FIRST : Notation.MONTH_FIRST);
    }

    private static Optional<Instant> parse(String text, List<DateTimeFormatter> formats) {
        for (DateTimeFormatter format : formats) {
            try {
                TemporalAccessor parsed = format.parse(text);
                return Optional.of(LocalDate.from(parsed)
                        .atTime(parsed.isSupported(HOUR_OF_DAY) ? LocalTime.from(parsed) : LocalTime.MIDNIGHT)
                        .toInstant(Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC)));
            } catch (DateTimeException otherFormat) {
                // The next format may fit.
            }
        }
        return Optional.empty();
    }

    private static List<DateTimeFormatter> formats(String... dates) {
        return Stream.of(dates)
                .map(date -> new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(date + "[ h:mm[:ss] a][['T'][ ]H:mm[:ss]")
                        .optionalStart()
                        .appendFraction(NANO_OF_SECOND, 1, 9, true)
                        .optionalEnd()
                        .appendPattern("[XXX][X][' UTC']]")
                        .toFormatter(Locale.ENGLISH)
                        .withResolverStyle(ResolverStyle.STRICT))
                .toList();
    }
}
