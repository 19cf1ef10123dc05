package dev.dialtap.cli.report;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.lang3.ObjectUtils.max;
import static org.apache.commons.lang3.ObjectUtils.min;

import dev.dialtap.cli.read.Entry;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the days of a period for which the log has no file. Thread-safe.
 *
 * <p>A file covers the UTC days on which its entries were written, from the first to the last, since the log rolls by those days.
 */
public final class Coverage {
    private static final int MAX_GAPS_NAMED = 12;

    private final Map<Path, Span> files = new ConcurrentHashMap<>();

    public void add(Path file, List<Entry> entries) {
        // Skip placeholder entries, which may be written days after their call and would make the file seem to cover
        // those days.
        entries.stream()
                .filter(entry -> !entry.isStandIn())
                .map(entry -> Span.at(entry.answer().ended()))
                .reduce(Span::union)
                .ifPresent(span -> files.merge(file, span, Span::union));
    }

    /**
     * Names the missing days up to yesterday, since today may have had no call yet. An open end of the period defaults
     * to the log's first or last day.
     */
    public Optional<String> warning(Period period, Instant now) {
        List<Span> spans =
                files.values().stream().sorted(Comparator.comparing(Span::from)).toList();
        Span asked = period.closedBy(spans.stream().reduce(Span::union).orElse(Span.at(now)));
        LocalDate next = asked.firstDay();
        LocalDate end = min(asked.lastDay().plusDays(1), LocalDate.ofInstant(now, ZoneOffset.UTC));
        List<String> gaps = new ArrayList<>();
        for (Span span : spans) {
            addGap(next, min(span.firstDay(), end), gaps);
            next = max(next, span.lastDay().plusDays(1));
        }
        addGap(next, end, gaps);
        if (gaps.isEmpty()) {
            return Optional.empty();
        }
        String more = gaps.size() > MAX_GAPS_NAMED ? " and " + (gaps.size() - MAX_GAPS_NAMED) + " more gaps" : "";
        return Optional.of(
                "The log does not cover " + gaps.stream().limit(MAX_GAPS_NAMED).collect(joining(", ")) + more
                        + " (UTC). Unless there were no calls then, files are missing and the totals are too low.");
    }

    private static void addGap(LocalDate first, LocalDate end, List<String> gaps) {
        if (first.isBefore(end)) {
            gaps.add(first.plusDays(1).equals(end) ? first.toString() : first + " to " + end.minusDays(1));
        }
    }
}
