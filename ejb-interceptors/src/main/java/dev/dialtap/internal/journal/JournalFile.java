package dev.dialtap.internal.journal;

import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metric;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.util.LockedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;

/** One journal file, which this web module has locked: its own, or one that it took over from a dead server. */
final class JournalFile {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");

    private final Path path;
    private final LockedFile locked;
    private final BlockFile blocks;
    private final Metric skipped;
    private final FaultReporter faults;
    private final AtomicLong lastSlot = new AtomicLong();

    JournalFile(Path path, LockedFile locked, BlockFile blocks, Metrics metrics, FaultReporter faults) {
        this.path = path;
        this.locked = locked;
        this.blocks = blocks;
        this.faults = faults;
        skipped = metrics.get(MetricId.JOURNAL_SKIPPED);
    }

    JournalSlot newSlot() {
        return new JournalSlot(this, lastSlot.incrementAndGet());
    }

    Path path() {
        return path;
    }

    BlockFile blocks() {
        return blocks;
    }

    /** The last state of each slot. An item that this release cannot read stays in the file for one that can. */
    List<Leftover> leftovers(List<BlockFile.Item> items) {
        Map<Long, BlockFile.Item> latest = new TreeMap<>();
        for (BlockFile.Item item : items) {
            latest.merge(item.slot(), item, (one, other) -> {
                boolean oneIsLater = one.version() > other.version();
                blocks.remove((oneIsLater ? other : one).block());
                return oneIsLater ? one : other;
            });
        }
        List<Leftover> leftovers = new ArrayList<>();
        for (BlockFile.Item item : latest.values()) {
            faults.guard(
                    "reading the journal " + path,
                    () -> leftovers.add(Leftover.of(new JournalSlot(this, item), item.batch())));
        }
        return leftovers;
    }

    /** Runs a step on the mapping. The JVM turns a failure of the disk under it into an {@link InternalError}. */
    void touch(Runnable step) {
        try {
            step.run();
        } catch (InternalError e) {
            blocks.close();
            LOG.warning("DialTap stops using its journal " + path + ", because the disk failed or the file was cut");
        } catch (RuntimeException | VirtualMachineError e) {
            faults.report("writing the journal", e);
        }
    }

    void skipped() {
        skipped.add(1);
        if (!blocks.isClosed()) {
            faults.warn(
                    "journal full",
                    () ->
                            "DialTap's journal is full, so a kill would lose entries, those without usage first. See why entries or jobs wait, or raise analytics.journalBytes");
        }
    }

    /** Deletes the file, unless it has something for the next start. */
    void close() {
        blocks.close();
        try (locked) {
            if (blocks.isEmpty()) {
                Files.deleteIfExists(path);
                // The mapping would keep the disk space until it is collected.
                locked.channel().truncate(0);
            }
        } catch (IOException e) {
            // Windows keeps a mapped file. It is empty, and a later start deletes it.
        }
    }
}
