package dev.dialtap.internal.log.journal;

import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import dev.dialtap.internal.util.IoStep;
import dev.dialtap.internal.util.LockedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A journal file that this web module has locked: its own, or one adopted from a dead server. It never throws. */
final class JournalFile {
    private final LockedFile locked;
    private final BlockFile blocks;
    private final UnaryOperator<String> withoutQuery;
    private final Metric skipped;
    private final FaultReporter faults;
    private final AtomicLong lastSlot = new AtomicLong();
    private final DiskGate gate = new DiskGate();
    // Items that could not be removed while the disk hung. The next removal or repair removes them too.
    private final Queue<Integer> unremoved = new ConcurrentLinkedQueue<>();

    private interface Action {
        void run() throws IOException;
    }

    JournalFile(LockedFile locked, BlockFile blocks, UnaryOperator<String> withoutQuery, Monitoring monitoring) {
        this.locked = locked;
        this.blocks = blocks;
        this.withoutQuery = withoutQuery;
        faults = monitoring.faults();
        skipped = monitoring.metrics().get(MetricId.JOURNAL_SKIPPED);
    }

    JournalSlot newSlot() {
        return new JournalSlot(this, lastSlot.incrementAndGet());
    }

    Path path() {
        return locked.path();
    }

    boolean isEmpty() {
        return blocks.isEmpty();
    }

    UnaryOperator<String> withoutQuery() {
        return withoutQuery;
    }

    /**
     * The latest version of each slot. An item that this release cannot decode stays in the file for a later release.
     */
    List<Leftover> leftovers(List<BlockFile.Stored> items) {
        Map<Long, BlockFile.Stored> latest = new TreeMap<>();
        for (BlockFile.Stored stored : items) {
            latest.merge(stored.item().slot(), stored, (one, other) -> {
                boolean oneIsLater = one.item().version() > other.item().version();
                remove((oneIsLater ? other : one).block());
                return oneIsLater ? one : other;
            });
        }
        List<Leftover> leftovers = new ArrayList<>();
        for (BlockFile.Stored stored : latest.values()) {
            faults.guard(
                    "reading the journal " + path(),
                    () -> leftovers.add(Leftover.of(new JournalSlot(this, stored), stored)));
        }
        return leftovers;
    }

    /**
     * Writes an item, and then removes its old version. Returns {@link BlockFile#NONE}, and keeps the old version, if the
     * file would be fuller than {@code maxPercent} or the disk fails.
     */
    int replace(Supplier<BlockFile.Item> item, int old, int maxPercent, boolean reportIfSkipped) {
        int block = BlockFile.NONE;
        try {
            BlockFile.Item encoded = item.get();
            block = gate.pass(() -> blocks.put(encoded, old, maxPercent));
            if (block == BlockFile.NONE && reportIfSkipped && !blocks.isClosed()) {
                faults.warn(
                        "journal full",
                        () ->
                                "DialTap's journal is full, so a kill would lose entries, those without usage first. See why entries or jobs wait, or raise analytics.journalBytes");
            }
        } catch (IOException | RuntimeException | Error e) {
            warnOf(e);
        }
        if (block == BlockFile.NONE && reportIfSkipped) {
            skipped.add(1);
        } else if (block != BlockFile.NONE && block != old) {
            remove(old);
        }
        return block;
    }

    /** Does nothing for {@link BlockFile#NONE}. */
    void remove(int block) {
        if (block == BlockFile.NONE) {
            return;
        }
        try {
            gate.pass(() -> {
                blocks.remove(block);
                removePostponed();
                return true;
            });
        } catch (DiskGate.HungException e) {
            unremoved.add(block);
            warnOf(e);
        } catch (IOException | RuntimeException | Error e) {
            warnOf(e);
        }
    }

    void setBatch(int block, LogPosition batch) {
        attempt(() -> blocks.setBatch(block, batch));
    }

    /** Empty if the item cannot be read. */
    Optional<byte[]> payload(int block) {
        return attempt(() -> blocks.payload(block), Optional.empty());
    }

    /** Flushes the file without taking the gate, since calls must not wait for the flush. */
    void sync() {
        try {
            blocks.sync();
        } catch (IOException e) {
            if (!blocks.isClosed()) {
                warnOf(e);
            }
        }
    }

    /** Finishes the removals that a disk fault prevented. Returns true if the file had been truncated. */
    boolean repair() {
        return attempt(
                () -> {
                    removePostponed();
                    return blocks.repair();
                },
                false);
    }

    /** Deletes the file, unless it has items for the next start. */
    void close() {
        repair();
        attempt(() -> {
            blocks.close();
            if (blocks.isEmpty()) {
                locked.delete();
            } else {
                locked.close();
            }
        });
    }

    private void removePostponed() throws IOException {
        for (Integer block = unremoved.poll(); block != null; block = unremoved.poll()) {
            blocks.remove(block);
        }
    }

    private void attempt(Action action) {
        attempt(
                () -> {
                    action.run();
                    return true;
                },
                false);
    }

    private <T> T attempt(IoStep<T> step, T onFailure) {
        try {
            return gate.pass(step);
        } catch (IOException | RuntimeException | Error e) {
            warnOf(e);
            return onFailure;
        }
    }

    private void warnOf(Throwable cause) {
        if (cause instanceof IOException) {
            faults.warn(
                    "journal disk",
                    () -> "DialTap cannot use its journal " + path() + " (" + cause
                            + "), so a kill would lose the entries that wait. Calls go on, and each tries again");
        } else {
            faults.report("writing the journal", cause);
        }
    }
}
