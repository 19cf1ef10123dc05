package dev.dialtap.cli.erase;

import dev.dialtap.cli.read.Entry;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the descendants of the given calls. It reads the logs twice, to hold only their trees in memory. */
final class Descendants {

    private Descendants() {}

    static Set<Entry.Lineage> of(Predicate<Entry> isAncestor, Logs logs) throws IOException {
        Set<Entry.Lineage> ancestors = find(isAncestor, logs);
        if (ancestors.isEmpty()) {
            return Set.of();
        }
        Set<String> trees = ancestors.stream().map(Entry.Lineage::tree).collect(Collectors.toSet());
        // Follow parent span ids, because another session's root call may share the trace id.
        Map<Entry.SpanId, List<Entry.Lineage>> children =
                find(entry -> trees.contains(entry.lineage().tree()), logs).stream()
                        .collect(Collectors.groupingBy(Entry.Lineage::parentId));
        Set<Entry.Lineage> below = new HashSet<>();
        Deque<Entry.Lineage> parents = new ArrayDeque<>(ancestors);
        while (!parents.isEmpty()) {
            for (Entry.Lineage child : children.getOrDefault(parents.remove().id(), List.of())) {
                if (below.add(child)) {
                    parents.add(child);
                }
            }
        }
        return below;
    }

    private static Set<Entry.Lineage> find(Predicate<Entry> wanted, Logs logs) throws IOException {
        Set<Entry.Lineage> found = ConcurrentHashMap.newKeySet();
        logs.scanner()
                .scanAll(
                        logs.files(),
                        damageNamedByLaterPass -> {},
                        (file, entries) -> entries.stream()
                                .filter(entry ->
                                        wanted.test(entry) && entry.lineage().isKnown())
                                .forEach(entry -> found.add(entry.lineage())));
        return found;
    }
}
