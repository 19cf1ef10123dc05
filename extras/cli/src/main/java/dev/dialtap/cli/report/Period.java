package dev.dialtap.cli.report;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The time that a report covers. A null end is open.
 *
 * @param until the first instant after it
 */
public record Period(@Nullable Instant from, @Nullable Instant until, ZoneId zone) {
    private static final Pattern MONTH = Pattern.compile("\\d{4}-\\d\\d");
    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    /** A month or a day is included whole, at either end. Throws {@link IllegalArgumentException}. */
    public static Period parse(@Nullable String from, @Nullable String to, ZoneId zone) {
        Instant start = from == null ? null : edge(from, 0, zone);
        Instant until = to == null ? null : edge(to, 1, zone);
        if (start != null && until != null && !start.isBefore(until)) {
            throw new IllegalArgumentException("The period from " + from + " to " + to + " is empty.");
        }
        return new Period(start, until, zone);
    }

    public boolean contains(Instant time) {
        return (from == null || !time.isBefore(from)) && (until == null || time.isBefore(until));
    }

    private static Instant edge(String typed, int later, ZoneId zone) {
        String text = typed.strip().replace(' ', 'T');
        try {
            if (MONTH.matcher(text).matches()) {
                return YearMonth.parse(text)
                        .plusMonths(later)
                        .atDay(1)
                        .atStartOfDay(zone)
                        .toInstant();
            }
            return DAY.matcher(text).matches()
                    ? LocalDate.parse(text).plusDays(later).atStartOfDay(zone).toInstant()
                    : DateTimeFormatter.ISO_DATE_TIME.withZone(zone).parse(text, Instant::from);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "'" + typed + "' is no month, day or time. Write 2026-12, 2026-12-31 or 2026-12-31T18:00.", e);
        }
    }
}
