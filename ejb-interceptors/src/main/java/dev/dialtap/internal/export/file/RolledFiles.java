package dev.dialtap.internal.export.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The log's older files, named {@code <log>.<UTC day>.<number>}. */
final class RolledFiles {
    private static final int KEPT = 10;

    private record Rolled(Path path, String day, int number) {}

    private RolledFiles() {}

    /** Makes the log the newest of them, and deletes all but the ten newest. */
    static void add(Path log, LocalDate day) throws IOException {
        List<Rolled> older = list(log);
        int number = 1
                + older.stream()
                        .filter(file -> file.day().equals(day.toString()))
                        .mapToInt(Rolled::number)
                        .max()
                        .orElse(0);
        Files.move(log, log.resolveSibling(log.getFileName() + "." + day + "." + number));
        for (Rolled surplus : older.subList(0, Math.max(0, older.size() + 1 - KEPT))) {
            Files.deleteIfExists(surplus.path());
        }
    }

    /** Oldest first. */
    private static List<Rolled> list(Path log) throws IOException {
        Pattern name =
                Pattern.compile(Pattern.quote(log.getFileName().toString()) + "\\.(\\d{4}-\\d\\d-\\d\\d)\\.(\\d{1,9})");
        try (Stream<Path> siblings = Files.list(requireNonNull(log.getParent()))) {
            return siblings.map(sibling -> name.matcher(sibling.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(match -> new Rolled(
                            log.resolveSibling(match.group()), match.group(1), Integer.parseInt(match.group(2))))
                    .sorted(Comparator.comparing(Rolled::day).thenComparingInt(Rolled::number))
                    .toList();
        }
    }
}
