package dev.dialtap.internal.log;

import static java.util.Objects.requireNonNull;

import dev.dialtap.api.LogShipper;
import dev.dialtap.internal.log.file.LineTarget;
import dev.dialtap.internal.log.file.LineWriter;
import dev.dialtap.internal.log.file.LogFile;
import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.PartialLineRepair;
import dev.dialtap.internal.log.file.Roller;
import dev.dialtap.internal.log.file.StandardOutput;
import dev.dialtap.internal.log.file.WriteLock;
import dev.dialtap.internal.log.journal.JournalFolder;
import dev.dialtap.internal.log.journal.Overflow;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.log.queue.ExportQueue;
import dev.dialtap.internal.log.queue.QueueMetrics;
import dev.dialtap.internal.log.retention.Retention;
import dev.dialtap.internal.log.ship.Shipment;
import dev.dialtap.internal.settings.LogSettings;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import dev.dialtap.internal.util.Background;
import dev.dialtap.internal.util.BackgroundTask;
import java.io.File;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A log file, or standard output, as an application's web modules share it: its queue, overflow, retention and
 * shippers.
 */
final class SharedLog {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration RETENTION_INTERVAL = Duration.ofMinutes(10);
    private static final Duration SPACE_INTERVAL = Duration.ofSeconds(5);
    private static final Duration LAST_SHIPMENT = Duration.ofSeconds(5);

    private final LogSettings settings;
    private final Redaction redaction;
    private final Monitoring monitoring;
    private final LogFolder folder;
    private final Roller roller;
    private final Overflow overflow;
    private final ExportQueue queue;
    private final List<BackgroundTask> tasks = new ArrayList<>();
    private final Map<String, Shipment> shipments = new LinkedHashMap<>();
    private volatile Instant nextRetention = Instant.MIN;
    private volatile boolean stopped;

    /** Throws {@link IllegalStateException} if the log file cannot be written. */
    SharedLog(LogSettings settings, Redaction redaction, Executor executor, Monitoring monitoring) {
        this.settings = settings;
        this.redaction = redaction;
        this.monitoring = monitoring;
        Path file = fileOf(settings);
        try {
            if (file != null) {
                LogFile.create(file);
            }
            folder = LogFolder.of(file, settings.outputDir());
        } catch (IOException e) {
            throw new IllegalStateException(LogFile.describeUnusable(file, e), e);
        }
        if (folder.file() != null) {
            // A crash may have left half a line, and readers should not have to wait for the next entry to repair it.
            withWriteLock(PartialLineRepair::moveAside);
        } else {
            monitoring.faults().logInBackground();
        }
        roller = new Roller(
                settings.retention(), monitoring.clock(), monitoring.faults(), () -> nextRetention = Instant.MIN);
        overflow = new Overflow(journalFolder(settings), redaction.withoutQuery(), monitoring);
        LineTarget target = file == null ? new StandardOutput() : new LogFile(file, roller, isSynced());
        queue = new ExportQueue(
                nameOf(settings),
                new LineWriter(target, new WriteLock(folder), monitoring.clock()),
                settings.journal().bytes() > 0 ? overflow::add : bill -> false,
                QueueMetrics.ofLogFile(monitoring.metrics()),
                executor,
                monitoring);
    }

    static String nameOf(LogSettings settings) {
        Path path = fileOf(settings);
        return path == null
                ? "standard output"
                : path.toAbsolutePath().normalize().toString();
    }

    ExportQueue queue() {
        return queue;
    }

    Overflow overflow() {
        return overflow;
    }

    LogFolder folder() {
        return folder;
    }

    /** Each web module may name its own folder for this log's journals. */
    JournalFolder journalFolder(LogSettings ofModule) {
        return new JournalFolder(ofModule.journal().folderOr(folder.state()), ofModule.nameInJournalFolder());
    }

    /** Does nothing if another web module has already started a shipper of that name. */
    synchronized void ship(LogShipper shipper, Background background) {
        if (!shipments.containsKey(shipper.name())) {
            Shipment shipment = new Shipment(shipper, folder, redaction, background, monitoring);
            shipments.put(shipper.name(), shipment);
            shipment.start();
        }
    }

    /**
     * Starts the overflow drain, retention and syncing. Retention changes files, so call this only after recovery has
     * searched them and the shippers have their cursors.
     */
    synchronized void startUpkeep(Background background, Runnable drainOverflow) {
        if (!tasks.isEmpty() || stopped) {
            return;
        }
        start(background.task("queueing the bills that wait on the disk", drainOverflow), Duration.ZERO, POLL);
        Path file = folder.file();
        if (file == null) {
            return;
        }
        Retention retention = new Retention(folder, settings.retention(), redaction, () -> stopped, monitoring);
        start(background.task("applying the log's retention", () -> applyIfDue(retention)), Duration.ZERO, POLL);
        Metric freeBytes = monitoring
                .metrics()
                .labelled(
                        "dial_analytics_log_free_bytes",
                        "Free bytes on the log's file system",
                        new Metric.Label("log", file.toString()));
        File disk = requireNonNull(file.getParent()).toFile();
        BackgroundTask measure =
                background.task("measuring the log's free space", () -> freeBytes.set(disk.getUsableSpace()));
        measure.runNow();
        start(measure, SPACE_INTERVAL, SPACE_INTERVAL);
        if (isSynced()) {
            Duration interval = settings.writing().syncInterval();
            start(background.task("syncing the log", this::sync), interval, interval);
        }
    }

    synchronized void close(long deadlineNanos) {
        stopped = true;
        shipments.values().forEach(shipment -> shipment.close(timeLeft(deadlineNanos, LAST_SHIPMENT)));
        tasks.forEach(task -> task.stopAndAwait(timeLeft(deadlineNanos, POLL)));
        overflow.close();
    }

    /** The log file's path; null if the setting names standard output. */
    private static @Nullable Path fileOf(LogSettings settings) {
        return StandardOutput.isNamedBy(settings.file()) ? null : settings.file();
    }

    private boolean isSynced() {
        return !settings.writing().syncInterval().isZero();
    }

    private void start(BackgroundTask task, Duration first, Duration interval) {
        task.start(first, interval);
        tasks.add(task);
    }

    private void applyIfDue(Retention retention) {
        Instant now = monitoring.clock().instant();
        if (now.isBefore(nextRetention)) {
            return;
        }
        nextRetention = now.plus(RETENTION_INTERVAL);
        if (settings.retention().goesByAge()) {
            // Roll here too, because an idle server writes no batch that would roll the file, and retention only sees
            // rolled files.
            withWriteLock(file -> {
                if (roller.rollIfDue(file, PartialLineRepair.moveAside(file), isSynced())) {
                    LogFile.create(file);
                }
            });
        }
        if (!retention.run()) {
            nextRetention = Instant.MIN;
        }
    }

    private void sync() {
        overflow.sync();
        try {
            LogFile.sync(folder.requireFile());
        } catch (NoSuchFileException e) {
            // The file was rolled just now, and rolling syncs it.
        } catch (IOException e) {
            monitoring.faults().warn("sync", () -> "DialTap cannot sync " + folder.file() + ": " + e);
        }
    }

    private interface FileStep {
        void run(Path file) throws IOException;
    }

    private void withWriteLock(FileStep step) {
        try (WriteLock lock = new WriteLock(folder)) {
            lock.acquire();
            step.run(folder.requireFile());
        } catch (IOException e) {
            // The writer repairs and rolls the file again before its next batch, and reports any failure then.
        }
    }

    private static Duration timeLeft(long deadlineNanos, Duration max) {
        return Duration.ofNanos(Math.max(0, Math.min(max.toNanos(), deadlineNanos - System.nanoTime())));
    }
}
