package dev.dialtap.cli.report;

import dev.dialtap.cli.format.Panel;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Cost over time, by the shortest step that gives few enough bars. A step without calls has a bar of 0. */
final class SpendChart {
    private static final int MAX_BARS = 93;

    private SpendChart() {}

    /** Builds the chart from at least one row. Each row's name is its day. */
    static Panel of(List<Groups.Row> days) {
        NavigableMap<LocalDate, Cost> byDay = new TreeMap<>();
        days.forEach(row -> byDay.put(LocalDate.parse(row.names().get(0)), row.cost()));
        if (ChronoUnit.DAYS.between(byDay.firstKey(), byDay.lastKey()) < MAX_BARS) {
            return of("day", ChronoUnit.DAYS, "uuuu-MM-dd", byDay);
        }
        return ChronoUnit.MONTHS.between(byDay.firstKey(), byDay.lastKey()) < MAX_BARS
                ? of("month", ChronoUnit.MONTHS, "uuuu-MM", byDay)
                : of("year", ChronoUnit.YEARS, "uuuu", byDay);
    }

    private static Panel of(String unit, ChronoUnit step, String pattern, NavigableMap<LocalDate, Cost> byDay) {
        DateTimeFormatter label = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        Map<String, Cost> costs = new TreeMap<>();
        byDay.forEach((day, cost) -> costs.merge(label.format(day), cost, Cost::plus));
        Stream.iterate(byDay.firstKey(), day -> day.isBefore(byDay.lastKey()), day -> day.plus(1, step))
                .limit(MAX_BARS)
                .forEach(day -> costs.putIfAbsent(label.format(day), Cost.ZERO));
        return new Panel(
                "Spend by " + unit,
                Panel.Style.TIMELINE,
                costs.entrySet().stream()
                        .map(bar -> bar.getValue().figure(bar.getKey(), ""))
                        .toList(),
                "");
    }
}
