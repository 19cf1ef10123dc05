package dev.dialtap.internal.log.queue;

import dev.dialtap.internal.settings.LogSettings.PendingLimit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The entries that wait for one destination, in order of arrival. When it is full, a new entry displaces those of a
 * lower rank. Not thread-safe.
 */
@SuppressWarnings("EnumOrdinal") // Ranks are declared from lowest to highest.
final class Backlog {
    private static final long BATCH_BYTES = 1 << 20;

    private final List<Ranked> ranks = Stream.generate(Ranked::new)
            .limit(WaitingEntry.Rank.values().length)
            .toList();
    // The current batch, which the destination is delivering.
    private final Deque<WaitingEntry> delivering = new ArrayDeque<>();
    private final QueueMetrics counts;
    private final boolean journaled;
    private long arrivals;

    private record Queued(WaitingEntry entry, long arrival) {}

    /** The entries of one rank. The totals include those that are being delivered. */
    private static final class Ranked {
        final Deque<Queued> queued = new ArrayDeque<>();
        int count;
        long bytes;
    }

    /** {@code journaled} is true for the log file, whose entries stay in the journal until they leave this backlog. */
    Backlog(QueueMetrics counts, boolean journaled) {
        this.counts = counts;
        this.journaled = journaled;
    }

    /** Whether the entry fits, if necessary by evicting entries of lower rank. */
    boolean admits(WaitingEntry entry, PendingLimit limit) {
        return !isFull(entry.rank().ordinal(), limit);
    }

    /** Adds the entry and returns those that it displaced. The caller must {@link #drop} them. */
    List<WaitingEntry> add(WaitingEntry entry, PendingLimit limit) {
        List<WaitingEntry> displaced = new ArrayList<>();
        for (int rank = 0; rank < entry.rank().ordinal(); rank++) {
            Deque<Queued> lower = ranks.get(rank).queued;
            while (!lower.isEmpty() && isFull(0, limit)) {
                WaitingEntry newest = lower.removeLast().entry();
                count(newest, -1);
                displaced.add(newest);
            }
        }
        rankOf(entry).queued.add(new Queued(entry, ++arrivals));
        count(entry, 1);
        return displaced;
    }

    /** Whether the entries take less than a quarter of the limit. */
    boolean isLight(PendingLimit limit) {
        return !isFull(0, new PendingLimit(Math.max(1, limit.entries() / 4), limit.bytes() / 4));
    }

    /** Releases an entry that is not in the backlog, and counts it as dropped. Needs no lock. */
    void drop(WaitingEntry entry) {
        if (journaled) {
            entry.journal().done();
        }
        entry.release();
        counts.dropped().add(1);
    }

    int size() {
        int size = 0;
        for (Ranked ranked : ranks) {
            size += ranked.count;
        }
        return size;
    }

    /** The oldest entries. A batch is small, since the writer holds its bodies until all of it is written. */
    List<WaitingEntry> batch() {
        // The rest of a failed batch is retried without new entries.
        if (delivering.isEmpty()) {
            for (long bytes = 0; delivering.size() < Destination.MAX_BATCH && bytes < BATCH_BYTES && takeOldest(); ) {
                bytes += delivering.getLast().bodyBytes();
            }
        }
        return List.copyOf(delivering);
    }

    /**
     * Removes a written or dropped entry, unless shutdown has abandoned it. For a written entry, the caller must free
     * the journal slot.
     */
    void remove(WaitingEntry entry, boolean written) {
        if (delivering.peek() == entry) {
            delivering.remove();
            if (written) {
                entry.release();
                counts.written().add(1);
            } else {
                drop(entry);
            }
            count(entry, -1);
        }
    }

    /** How many entries shutdown abandoned, and how many of those are on the disk for the next start. */
    record Abandoned(int entries, int inJournal) {}

    /** Empties the backlog at shutdown. An entry that the journal lacks is offered to {@code toOverflow}. */
    Abandoned abandonAll(Predicate<WaitingEntry> toOverflow) {
        while (takeOldest()) {}
        int entries = delivering.size();
        int inJournal = 0;
        for (WaitingEntry entry : delivering) {
            count(entry, -1);
            entry.release();
            if (journaled && (entry.journal().canRecoverBill() || toOverflow.test(entry))) {
                entry.leaveToJournal();
                inJournal++;
            }
        }
        delivering.clear();
        counts.dropped().add(entries - inJournal);
        return new Abandoned(entries, inJournal);
    }

    private boolean takeOldest() {
        Deque<Queued> oldest = null;
        for (Ranked ranked : ranks) {
            if (!ranked.queued.isEmpty()
                    && (oldest == null
                            || ranked.queued.element().arrival()
                                    < oldest.element().arrival())) {
                oldest = ranked.queued;
            }
        }
        return oldest != null && delivering.add(oldest.remove().entry());
    }

    /** Whether the entries of that rank and above fill the backlog. */
    private boolean isFull(int fromRank, PendingLimit limit) {
        long count = 0;
        long bytes = 0;
        for (int rank = fromRank; rank < ranks.size(); rank++) {
            count += ranks.get(rank).count;
            bytes += ranks.get(rank).bytes;
        }
        return count >= limit.entries() || bytes >= limit.bytes();
    }

    private void count(WaitingEntry entry, int change) {
        Ranked ranked = rankOf(entry);
        ranked.count += change;
        ranked.bytes += change * entry.memberBytes();
        counts.waiting().add(change);
        counts.waitingBytes().add(change * entry.memberBytes());
    }

    private Ranked rankOf(WaitingEntry entry) {
        return ranks.get(entry.rank().ordinal());
    }
}
