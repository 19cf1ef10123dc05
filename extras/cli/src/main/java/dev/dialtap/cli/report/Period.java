package dev.dialtap.cli.report;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The time that a report covers. A null end is open.
 *
 * @param until the first instant after it
 */
public record Period(@Nullable Instant from, @Nullable Instant until, ZoneId zone) {
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);
    private static final Pattern MONTH = Pattern.compile("\\d{4}-\\d\\d");
    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    /** Parses both ends. A month or a day at either end is included whole. Throws {@link IllegalArgumentException}. */
    public static Period parse(@Nullable String from, @Nullable String to, ZoneId zone) {
        Instant start = from == null ? null : edge(from, 0, zone);
        Instant until = to == null ? null : edge(to, 1, zone);
        if (start != null && until != null && !start.isBefore(until)) {
            throw new IllegalArgumentException("The period from " + from + " to " + to + " is empty.");
        }
        return new Period(start, until, zone);
    }

    /** Throws {@link IllegalArgumentException} unless the text is a month. */
    public static Period ofMonth(String month, ZoneId zone) {
        if (!MONTH.matcher(month.strip()).matches()) {
            throw new IllegalArgumentException("--month takes a month such as 2026-12.");
        }
        return parse(month, month, zone);
    }

    public boolean contains(Instant time) {
        return (from == null || !time.isBefore(from)) && (until == null || time.isBefore(until));
    }

    /** This period, with the span's ends in place of open ones. */
    public Span closedBy(Span span) {
        return new Span(requireNonNullElse(from, span.from()), requireNonNullElse(until, span.until()));
    }

    /** The preceding period of equal length: in months if this one is whole months, else in days or exact time. */
    Period previous() {
        if (from == null || until == null) {
            throw new IllegalArgumentException(
                    "--compare needs a period with both ends: give --month, or --from and --to.");
        }
        ZonedDateTime start = from.atZone(zone);
        ZonedDateTime end = until.atZone(zone);
        ChronoUnit unit = !isMidnight(from) || !isMidnight(until)
                ? ChronoUnit.MILLIS
                : start.getDayOfMonth() == 1 && end.getDayOfMonth() == 1 ? ChronoUnit.MONTHS : ChronoUnit.DAYS;
        return new Period(start.minus(unit.between(start, end), unit).toInstant(), from, zone);
    }

    /** The period in words, to follow a noun; empty if both ends are open. */
    String inWords() {
        String start =
                from == null ? "" : " from " + (isMidnight(from) ? LocalDate.ofInstant(from, zone) : minute(from));
        String end = until == null
                ? ""
                : " to " + (isMidnight(until) ? LocalDate.ofInstant(until, zone).minusDays(1) : minute(until));
        return start + end;
    }

    String minute(Instant time) {
        return MINUTE.format(time.atZone(zone));
    }

    private boolean isMidnight(Instant time) {
        return LocalDate.ofInstant(time, zone).atStartOfDay(zone).toInstant().equals(time);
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
