package dev.dialtap.cli.format;

import dev.dialtap.cli.report.Groups;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Cost over time, in the finest steps that give few enough bars. Steps without calls have a bar of 0. */
record SpendChart(String unit, NavigableMap<String, BigDecimal> costs) {
    private static final int MAX_BARS = 93;

    /** @param days rows whose one name is a day */
    static SpendChart of(List<Groups.Row> days) {
        NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
        days.forEach(row ->
                byDay.put(LocalDate.parse(row.names().get(0)), row.totals().repricedCost()));
        if (byDay.isEmpty() || ChronoUnit.DAYS.between(byDay.firstKey(), byDay.lastKey()) < MAX_BARS) {
            return of("day", ChronoUnit.DAYS, "uuuu-MM-dd", byDay);
        }
        return ChronoUnit.MONTHS.between(byDay.firstKey(), byDay.lastKey()) < MAX_BARS
                ? of("month", ChronoUnit.MONTHS, "uuuu-MM", byDay)
                : of("year", ChronoUnit.YEARS, "uuuu", byDay);
    }

    private static SpendChart of(
            String unit, ChronoUnit step, String pattern, NavigableMap<LocalDate, BigDecimal> byDay) {
        DateTimeFormatter label = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        NavigableMap<String, BigDecimal> costs = new TreeMap<>();
        byDay.forEach((day, cost) -> costs.merge(label.format(day), cost, BigDecimal::add));
        if (!byDay.isEmpty()) {
            Stream.iterate(byDay.firstKey(), day -> day.isBefore(byDay.lastKey()), day -> day.plus(1, step))
                    .limit(MAX_BARS)
                    .forEach(day -> costs.putIfAbsent(label.format(day), BigDecimal.ZERO));
        }
        return new SpendChart(unit, costs);
    }
}
