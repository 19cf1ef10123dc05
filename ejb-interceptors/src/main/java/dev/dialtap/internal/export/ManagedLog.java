package dev.dialtap.internal.export;

import dev.dialtap.api.LogShipper;
import dev.dialtap.internal.export.file.LineTarget;
import dev.dialtap.internal.export.file.LogFile;
import dev.dialtap.internal.export.file.LogFolder;
import dev.dialtap.internal.export.file.PartialLineRepair;
import dev.dialtap.internal.export.file.Roller;
import dev.dialtap.internal.export.file.SharedTarget;
import dev.dialtap.internal.export.file.StandardOutput;
import dev.dialtap.internal.export.file.WriteLock;
import dev.dialtap.internal.export.retention.Retention;
import dev.dialtap.internal.export.ship.Shipment;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.settings.LogSettings;
import dev.dialtap.internal.util.Background;
import dev.dialtap.internal.util.BackgroundTask;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One log of an application, with the work that goes on beside its writer: retention, syncing and shippers. */
final class ManagedLog {
    private static final Duration TIDY_CHECK = Duration.ofSeconds(1);
    private static final Duration TIDY_INTERVAL = Duration.ofMinutes(10);
    private static final Duration LAST_SHIPMENT = Duration.ofSeconds(5);

    private final LogSettings settings;
    private final LogFolder folder;
    private final Roller roller;
    private final FaultReporter faults;
    private final Metrics metrics;
    private final InstantSource clock;
    private final List<BackgroundTask> tasks = new ArrayList<>();
    private final Map<String, Shipment> shipments = new LinkedHashMap<>();
    private volatile Instant nextTidy = Instant.MIN;
    private volatile boolean stopped;

    /** Throws {@link IllegalStateException} if the log file cannot be written. */
    ManagedLog(LogSettings settings, Metrics metrics, FaultReporter faults, InstantSource clock) {
        this.settings = settings;
        this.faults = faults;
        this.metrics = metrics;
        this.clock = clock;
        roller = new Roller(settings.retention(), clock, faults, () -> nextTidy = Instant.MIN);
        Path file = settings.file();
        try {
            if (file != null) {
                LogFile.create(file);
            }
            folder = LogFolder.of(file, settings.outputDir());
        } catch (IOException e) {
            throw new IllegalStateException(
                    "analytics.logFile is " + file + ", which cannot be written (" + e
                            + "). Name a file in a folder that the server may write to, or - for standard output.",
                    e);
        }
    }

    LogFolder folder() {
        return folder;
    }

    LineTarget target() {
        Path file = settings.file();
        return new SharedTarget(
                file == null
                        ? new StandardOutput()
                        : new LogFile(file, roller, !settings.syncInterval().isZero()),
                new WriteLock(folder));
    }

    /** Repairs a file that a crash left in mid-line, so that its readers need not wait for the next entry. */
    void repair() {
        if (folder.file() != null) {
            withWriteLock(PartialLineRepair::moveAside);
        }
    }

    /** A shipper that another web module has already brought is not run twice. */
    synchronized void ship(LogShipper shipper, Background inModule) {
        if (!shipments.containsKey(shipper.name())) {
            Shipment shipment = new Shipment(shipper, folder, settings.omittedBodiesEmpty(), inModule, metrics, clock);
            shipments.put(shipper.name(), shipment);
            shipment.start();
        }
    }

    /** Called once recovery has looked at the files, and the shippers have their cursors. */
    synchronized void startUpkeep(Background background) {
        if (folder.file() == null || !tasks.isEmpty() || stopped) {
            return;
        }
        Retention retention = new Retention(folder, settings, () -> stopped, metrics, faults, clock);
        BackgroundTask tidy = background.task("tidying the log's files", () -> tidy(retention));
        tidy.start(Duration.ZERO, TIDY_CHECK);
        tasks.add(tidy);
        if (!settings.syncInterval().isZero()) {
            BackgroundTask sync = background.task("syncing the log", this::sync);
            sync.start(settings.syncInterval(), settings.syncInterval());
            tasks.add(sync);
        }
    }

    synchronized void close(long deadlineNanos) {
        stopped = true;
        shipments.values().forEach(shipment -> shipment.close(timeLeft(deadlineNanos, LAST_SHIPMENT)));
        tasks.forEach(task -> task.stopAndAwait(timeLeft(deadlineNanos, TIDY_CHECK)));
    }

    private void tidy(Retention retention) {
        Instant now = clock.instant();
        if (now.isBefore(nextTidy)) {
            return;
        }
        nextTidy = now.plus(TIDY_INTERVAL);
        if (settings.retention().goesByAge()) {
            // An idle server's last entries grow old too.
            withWriteLock(file -> {
                FileTime modified = Files.getLastModifiedTime(file);
                if (roller.rollIfDue(file, PartialLineRepair.moveAside(file), modified)) {
                    LogFile.create(file);
                }
            });
        }
        if (!retention.run()) {
            nextTidy = Instant.MIN;
        }
    }

    private void sync() {
        try (FileChannel file = FileChannel.open(folder.requireFile(), StandardOpenOption.WRITE)) {
            file.force(false);
        } catch (NoSuchFileException e) {
            // It was rolled just now, which syncs it.
        } catch (IOException e) {
            faults.warn("sync", () -> "DialTap cannot sync " + folder.file() + ": " + e);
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
            // The writer repairs and rolls before its next batch, and reports what keeps it from doing so.
        }
    }

    private static Duration timeLeft(long deadlineNanos, Duration most) {
        return Duration.ofNanos(Math.max(0, Math.min(most.toNanos(), deadlineNanos - System.nanoTime())));
    }
}
