package dev.dialtap.internal.export.queue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The entries that wait for one destination, oldest first. An entry stays until it is delivered or dropped. Not thread-safe. */
final class Backlog {
    private static final int BATCH_ENTRIES = 256;
    private static final long BATCH_BYTES = 1 << 20;

    private final Deque<WaitingEntry> entries = new ArrayDeque<>();
    private final QueueMetrics counts;

    Backlog(QueueMetrics counts) {
        this.counts = counts;
    }

    void add(WaitingEntry entry) {
        entries.add(entry);
        counts.waiting().add(1);
    }

    int size() {
        return entries.size();
    }

    /** The oldest entries. Few enough that their bodies are not held long after their permits went back. */
    List<WaitingEntry> batch() {
        List<WaitingEntry> batch = new ArrayList<>();
        long bytes = 0;
        for (WaitingEntry entry : entries) {
            batch.add(entry);
            bytes += entry.bodyBytes();
            if (batch.size() == BATCH_ENTRIES || bytes >= BATCH_BYTES) {
                break;
            }
        }
        return batch;
    }

    /** Takes the entry off as written or dropped, unless shutdown has already given it up. */
    void remove(WaitingEntry entry, boolean written) {
        if (entries.peek() == entry) {
            entries.remove();
            entry.release();
            (written ? counts.written() : counts.dropped()).add(1);
            counts.waiting().add(-1);
        }
    }

    /** Drops every entry, and says how many. */
    int dropAll() {
        int lost = entries.size();
        while (!entries.isEmpty()) {
            remove(entries.element(), false);
        }
        return lost;
    }
}
