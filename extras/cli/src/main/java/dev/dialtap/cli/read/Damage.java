package dev.dialtap.cli.read;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The lines of a file, or of a part of it, that are not entries. Plain text counts as damage in a log file but not in
 * console output, and the file's kind is known only once all of it is read. Not thread-safe.
 */
final class Damage {
    private static final int MAX_KEPT = 100;

    private final Reasons brokenEntries = new Reasons();
    private final Reasons allLines = new Reasons();
    private boolean console;

    /** Counts all damaged lines, and keeps the reasons for only the first {@code MAX_KEPT}. */
    private static final class Reasons {
        private final NavigableMap<Long, String> byLine = new TreeMap<>();
        private long count;

        void add(long line, String reason) {
            count++;
            byLine.put(line, reason);
            if (byLine.size() > MAX_KEPT) {
                byLine.pollLastEntry();
            }
        }

        void addAll(Reasons part, long linesBefore) {
            part.byLine.forEach((line, reason) -> add(linesBefore + line, reason));
            count += part.count - part.byLine.size();
        }
    }

    /** Adds a line that is damage even in console output. Line numbers start at 1. */
    void add(long line, String reason) {
        brokenEntries.add(line, reason);
        allLines.add(line, reason);
    }

    void addUnlessConsole(long line, String reason) {
        allLines.add(line, reason);
    }

    void markAsConsole() {
        console = true;
    }

    /** Adds the damage of a finished part of the file. */
    void addAll(Damage part, long linesBefore) {
        brokenEntries.addAll(part.brokenEntries, linesBefore);
        allLines.addAll(part.allLines, linesBefore);
        console |= part.console;
    }

    long count() {
        return reported().count;
    }

    /** One message for each damaged line, in the {@code file:line:} form that editors recognise. */
    List<String> describe(String file) {
        List<String> messages = new ArrayList<>();
        reported().byLine.forEach((line, reason) -> messages.add(file + ":" + line + ": damaged line: " + reason));
        if (count() > messages.size()) {
            messages.add(file + ": " + (count() - messages.size()) + " more damaged lines");
        }
        return messages;
    }

    private Reasons reported() {
        return console ? brokenEntries : allLines;
    }
}
