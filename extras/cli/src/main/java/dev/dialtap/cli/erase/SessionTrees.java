package dev.dialtap.cli.erase;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.Entry.Lineage;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.cli.read.LogScanner;
import dev.dialtap.cli.read.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the calls below a session's. A child has its root's user and project but not its session, and may repeat its prompt. */
public final class SessionTrees {
    private final List<Path> arguments;
    private final LogScanner scanner;

    private record Span(String tree, String id) {}

    public SessionTrees(List<Path> arguments, Progress progress) {
        this.arguments = arguments;
        scanner = new LogScanner(InputStream.nullInputStream(), false, progress);
    }

    /** It searches twice, so that only this session's trees are held. */
    public Subject withDescendants(Subject subject) throws IOException {
        Set<Lineage> own = subject.kind() == Subject.Kind.SESSION ? find(subject::owns) : Set.of();
        if (own.isEmpty()) {
            return subject;
        }
        Set<String> trees = own.stream().map(Lineage::tree).collect(Collectors.toSet());
        // Another session's root can share a trace, so only the parents' ids tell whose a child is.
        Map<Span, List<Lineage>> children = find(
                        entry -> trees.contains(entry.lineage().tree()))
                .stream()
                .collect(Collectors.groupingBy(call -> new Span(call.tree(), call.parent())));
        Set<Lineage> below = new HashSet<>();
        Deque<Lineage> parents = new ArrayDeque<>(own);
        while (!parents.isEmpty()) {
            Lineage parent = parents.remove();
            for (Lineage child : children.getOrDefault(new Span(parent.tree(), parent.span()), List.of())) {
                if (below.add(child)) {
                    parents.add(child);
                }
            }
        }
        return new Subject(subject.kind(), subject.id(), below);
    }

    /** Damage, and what is no regular file, is left for the erasure to report. */
    private Set<Lineage> find(Predicate<Entry> wanted) throws IOException {
        Set<Lineage> found = ConcurrentHashMap.newKeySet();
        LogFiles log = new LogFiles(arguments);
        for (List<Path> files = log.findNew(); !files.isEmpty(); files = log.findNew()) {
            scanner.scan(
                    files.stream().filter(Files::isRegularFile).toList(),
                    (file, entries) -> entries.stream()
                            .filter(wanted)
                            .map(Entry::lineage)
                            .filter(Lineage::isKnown)
                            .forEach(found::add));
        }
        return found;
    }
}
