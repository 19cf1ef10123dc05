package dev.dialtap.cli.report;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Totals for each combination of the keys' values. Not thread-safe. */
final class Groups {
    private final List<Key> keys;
    private final Map<List<String>, Totals> totals = new HashMap<>();

    record Row(List<String> names, Totals totals) {
        Cost cost() {
            return totals.priced();
        }
    }

    Groups(List<Key> keys) {
        this.keys = keys;
    }

    List<Key> keys() {
        return keys;
    }

    void add(Call call) {
        totals.merge(namesOf(call), Totals.of(call), Totals::plus);
    }

    List<String> namesOf(Call call) {
        return keys.stream().map(key -> key.value().apply(call.logged())).toList();
    }

    /** Adds an empty row for each group that only the other has. */
    void addRowsOf(Groups other) {
        other.totals.keySet().forEach(names -> totals.putIfAbsent(names, Totals.ZERO));
    }

    Totals totalsOf(List<String> names) {
        return totals.getOrDefault(names, Totals.ZERO);
    }

    /** Sorted by time, then by falling cost, then by name. */
    List<Row> rows() {
        return totals.entrySet().stream()
                .map(group -> new Row(group.getKey(), group.getValue()))
                .sorted(byNames(Key::isTime)
                        .thenComparing(row -> row.cost().amount(), Comparator.reverseOrder())
                        .thenComparing(byNames(key -> true)))
                .toList();
    }

    private Comparator<Row> byNames(Predicate<Key> wanted) {
        return IntStream.range(0, keys.size())
                .filter(at -> wanted.test(keys.get(at)))
                .mapToObj(at -> Comparator.comparing((Row row) -> row.names().get(at)))
                .reduce(Comparator.comparingInt(row -> 0), Comparator::thenComparing);
    }
}
