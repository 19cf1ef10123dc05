package dev.dialtap.cli.read;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The lines of one file, or of a part of it, that are no entries. Only the first are kept. Thread-safe. */
public final class Damage {
    private static final int MAX_KEPT = 100;

    private final NavigableMap<Long, String> reasons = new TreeMap<>();
    private long count;

    /** Lines count from 1. */
    synchronized void add(long line, String reason) {
        count++;
        reasons.put(line, reason);
        if (reasons.size() > MAX_KEPT) {
            reasons.pollLastEntry();
        }
    }

    /** Adds a finished part's, which begins after so many lines. */
    synchronized void addAll(Damage part, long linesBefore) {
        part.reasons.forEach((line, reason) -> add(linesBefore + line, reason));
        count += part.count - part.reasons.size();
    }

    public synchronized long count() {
        return count;
    }

    /** One message a line, in the form that editors follow. */
    public synchronized List<String> describe(String file) {
        List<String> messages = new ArrayList<>();
        reasons.forEach((line, reason) -> messages.add(file + ":" + line + ": damaged line: " + reason));
        if (count > reasons.size()) {
            messages.add(file + ": " + (count - reasons.size()) + " more damaged lines");
        }
        return messages;
    }
}
