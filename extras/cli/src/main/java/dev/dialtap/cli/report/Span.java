package dev.dialtap.cli.report;

import static org.apache.commons.lang3.ObjectUtils.max;
import static org.apache.commons.lang3.ObjectUtils.min;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A time interval that excludes its end. Its days are those of UTC. */
public record Span(Instant from, Instant until) {
    static Span at(Instant time) {
        return new Span(time, time.plusNanos(1));
    }

    public static Span dayOf(Instant time) {
        Instant midnight = time.truncatedTo(ChronoUnit.DAYS);
        return new Span(midnight, midnight.plus(1, ChronoUnit.DAYS));
    }

    public boolean contains(Instant time) {
        return !time.isBefore(from) && time.isBefore(until);
    }

    public Span union(Span other) {
        return new Span(min(from, other.from), max(until, other.until));
    }

    Instant last() {
        return until.minusNanos(1);
    }

    public LocalDate firstDay() {
        return LocalDate.ofInstant(from, ZoneOffset.UTC);
    }

    public LocalDate lastDay() {
        return LocalDate.ofInstant(last(), ZoneOffset.UTC);
    }

    public Optional<Span> within(Period period) {
        Span limits = period.closedBy(this);
        Instant start = max(from, limits.from);
        Instant end = min(until, limits.until);
        return start.isBefore(end) ? Optional.of(new Span(start, end)) : Optional.empty();
    }
}
