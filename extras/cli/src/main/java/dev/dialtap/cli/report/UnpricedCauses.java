package dev.dialtap.cli.report;

import static java.util.stream.Collectors.joining;

import dev.dialtap.cli.format.Names;
import dev.dialtap.cli.read.Entry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Counts each group's unpriced calls by model and reason. */
final class UnpricedCauses {
    private static final int MAX_NAMED = 3;

    private final Groups groups;
    private final Map<List<String>, Map<String, Long>> causes = new HashMap<>();

    UnpricedCauses(List<Key> keys) {
        groups = new Groups(keys);
    }

    void add(Call call) {
        Entry entry = call.priced();
        if (entry.isUnpriced()) {
            String model = Names.forPeople(entry.modelOrDeployment());
            causes.computeIfAbsent(groups.namesOf(call), names -> new TreeMap<>())
                    .merge(model + " (" + entry.unpricedReason() + ")", 1L, Long::sum);
        }
    }

    /** The row's most frequent causes; empty if all of its calls have a sure price. */
    String remark(Groups.Row row) {
        Map<String, Long> counts = causes.getOrDefault(row.names(), Map.of());
        return counts.isEmpty()
                ? ""
                : counts.entrySet().stream()
                        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                        .limit(MAX_NAMED)
                        .map(cause -> String.format(Locale.ROOT, "%,d × %s", cause.getValue(), cause.getKey()))
                        .collect(joining(", ", "Unpriced calls: ", counts.size() > MAX_NAMED ? " and others" : ""));
    }
}
