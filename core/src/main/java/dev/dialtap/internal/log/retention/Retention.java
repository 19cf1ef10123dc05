package dev.dialtap.internal.log.retention;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.RollName;
import dev.dialtap.internal.log.file.RolledFile;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.log.ship.Cursor;
import dev.dialtap.internal.settings.RetentionSettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compresses, strips and deletes a log's rolled files as the settings ask. One server at a time runs it, and it may be
 * killed at any point.
 */
public final class Retention {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    // This note lists the stripped files. An earlier release's note, "without-bodies", is ignored: its files still have
    // query values, so they are stripped again.
    private static final String WITHOUT_BODIES = "without-content";
    private static final String LAST_DELETED = "last-deleted";

    // How long unsent files are kept for a shipper that is not running. Its application may be starting or redeploying.
    private static final Duration SHIPPER_GRACE = Duration.ofHours(1);

    private final Map<String, Instant> awaySince = new HashMap<>();
    private final LogFolder folder;
    private final RetentionSettings settings;
    private final FileRewriter rewriter;
    private final Metrics metrics;
    private final FaultReporter faults;
    private final InstantSource clock;

    /** A rewrite ends early once {@code stopped} is true. */
    public Retention(
            LogFolder folder,
            RetentionSettings settings,
            Redaction redaction,
            BooleanSupplier stopped,
            Monitoring monitoring) {
        this.folder = folder;
        this.settings = settings;
        metrics = monitoring.metrics();
        faults = monitoring.faults();
        clock = monitoring.clock();
        rewriter = new FileRewriter(Draft.of(folder), redaction, stopped);
    }

    /** The newest rolled file that retention has deleted. A report whose period includes its day is incomplete. */
    public static Optional<RollName> lastDeleted(LogFolder folder) throws IOException {
        return folder.readNote(LAST_DELETED).flatMap(RollName::parse);
    }

    /** Applies retention once. Returns false if another server or application holds the retention lock. */
    public boolean run() {
        try (Closeable lock = lock()) {
            if (lock == null) {
                return false;
            }
            rewriter.draft().remove();
            List<Cursor.Progress> cursors = Cursor.all(folder);
            cursors.forEach(this::noteAbsence);
            deleteOld(cursors);
            rewriteRest(cursors);
        } catch (InterruptedIOException | ClosedByInterruptException e) {
            // The application is stopping. The next start rewrites this file from its beginning.
        } catch (IOException e) {
            warn(e);
        }
        return true;
    }

    /**
     * Takes the retention lock; null if another process holds it. If the lock file cannot be created, retention runs
     * without it, since a full disk needs the deletions most.
     */
    private @Nullable Closeable lock() {
        try {
            return folder.tryLock("retention");
        } catch (IOException e) {
            return () -> {};
        }
    }

    private void deleteOld(List<Cursor.Progress> cursors) throws IOException {
        List<RolledFile> files = RolledFile.list(folder.requireFile());
        Integer keepFiles = settings.keepFiles();
        for (int at = 0; at < files.size(); at++) {
            RolledFile file = files.get(at);
            List<Cursor.Progress> behind = behind(file, cursors);
            if (isOlderThan(file, settings.keepUsageDays())) {
                delete(file, "analytics.keepUsageDays=" + settings.keepUsageDays(), behind);
            } else if (keepFiles != null
                    && keepFiles > 0
                    && at < files.size() - keepFiles
                    && !isAwaited(file, behind)) {
                delete(file, "analytics.keepFiles=" + keepFiles, behind);
            }
        }
        deleteTorn(files);
    }

    /**
     * Deletes the file of partial lines once the bodies of the day of its last change expire. The lines may hold parts
     * of bodies, and no report counts them.
     */
    private void deleteTorn(List<RolledFile> files) throws IOException {
        Path torn = folder.tornFile();
        if (!Files.exists(torn)) {
            return;
        }
        LocalDate day = dayOf(torn);
        int whole = settings.stripsOlderFiles()
                ? RetentionSettings.NEWEST_FILES
                : requireNonNullElse(settings.keepFiles(), 0);
        long later =
                files.stream().filter(file -> file.name().day().isAfter(day)).count();
        if ((whole > 0 && later >= whole)
                || isOlderThan(day, settings.keepBodyDays())
                || isOlderThan(day, settings.keepUsageDays())) {
            Files.delete(torn);
            LOG.info("DialTap deleted the unfinished lines in " + torn + ", which are past their retention");
        }
    }

    private static List<Cursor.Progress> behind(RolledFile file, List<Cursor.Progress> cursors) {
        return cursors.stream()
                .filter(cursor -> file.name().isAfter(cursor.sent()))
                .toList();
    }

    /**
     * Whether a shipper has yet to send the file, which exempts it from the limits on the number of files. Warns if so.
     */
    private boolean isAwaited(RolledFile file, List<Cursor.Progress> behind) {
        if (behind.stream().allMatch(this::isGone)) {
            return false;
        }
        faults.warn(
                "unsent " + folder.file(),
                () -> "DialTap keeps " + file.path() + " and later files, with their bodies, because " + names(behind)
                        + " has not sent them. The disk may fill");
        return true;
    }

    private void noteAbsence(Cursor.Progress cursor) {
        if (cursor.running()) {
            awaySince.remove(cursor.shipper());
        } else {
            awaySince.putIfAbsent(cursor.shipper(), clock.instant());
        }
    }

    private boolean isGone(Cursor.Progress cursor) {
        Instant since = awaySince.get(cursor.shipper());
        return since != null && !clock.instant().isBefore(since.plus(SHIPPER_GRACE));
    }

    private void delete(RolledFile file, String setting, List<Cursor.Progress> behind) throws IOException {
        // Logged before the deletion, so that a kill cannot leave it unreported.
        if (behind.isEmpty()) {
            LOG.warning("DialTap deletes " + file.path() + " and the usage in it, as " + setting + " asks");
        } else {
            LOG.severe("DialTap deletes " + file.path() + ", as " + setting + " asks, although " + names(behind)
                    + " has not sent all of it");
            metrics.get(MetricId.UNSENT_FILES_DELETED).add(1);
        }
        Files.deleteIfExists(file.uncompressedPath());
        Files.deleteIfExists(file.path());
        metrics.get(MetricId.FILES_DELETED).add(1);
        try {
            folder.writeNote(LAST_DELETED, file.name().toString());
        } catch (IOException e) {
            // The other files must still be deleted, or a full disk would stay full.
        }
    }

    private void rewriteRest(List<Cursor.Progress> cursors) throws IOException {
        List<RolledFile> files = RolledFile.list(folder.requireFile());
        if (files.isEmpty()) {
            return;
        }
        Set<String> noted =
                new TreeSet<>(folder.readNote(WITHOUT_BODIES).orElse("").lines().toList());
        noted.retainAll(files.stream().map(file -> file.name().toString()).collect(Collectors.toSet()));
        for (int at = 0; at < files.size(); at++) {
            RolledFile file = files.get(at);
            boolean older = at < files.size() - RetentionSettings.NEWEST_FILES;
            try {
                boolean removeBodies = !noted.contains(file.name().toString())
                        && (isOlderThan(file, settings.keepBodyDays())
                                || (older && settings.stripsOlderFiles() && !isAwaited(file, behind(file, cursors))));
                rewriter.rewrite(file, removeBodies, settings.gzip() || (older && settings.compressesOlderFiles()));
                if (removeBodies) {
                    noted.add(file.name().toString());
                    folder.writeNote(WITHOUT_BODIES, String.join("\n", noted));
                }
            } catch (InterruptedIOException | ClosedByInterruptException e) {
                throw e;
            } catch (IOException e) {
                // A damaged file must not stop the removal of bodies from the others.
                warn(new IOException(file.path() + ": " + e, e));
            }
        }
    }

    /** Judges a file's age by the day in its name, or by its modification time if that day is in the future. */
    private boolean isOlderThan(RolledFile file, @Nullable Integer days) throws IOException {
        LocalDate named = file.name().day();
        return days != null && isOlderThan(named.isAfter(today().plusDays(1)) ? dayOf(file.path()) : named, days);
    }

    private LocalDate today() {
        return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
    }

    /** Whether the end of that day is at least this many days ago. */
    private boolean isOlderThan(LocalDate day, @Nullable Integer days) {
        return days != null && day.plusDays(days).isBefore(today());
    }

    private static LocalDate dayOf(Path file) throws IOException {
        return LocalDate.ofInstant(Files.getLastModifiedTime(file).toInstant(), ZoneOffset.UTC);
    }

    private static String names(List<Cursor.Progress> cursors) {
        return "the shipper " + cursors.stream().map(Cursor.Progress::shipper).collect(Collectors.joining(" and "));
    }

    private void warn(IOException cause) {
        metrics.get(MetricId.FAULTS).add(1);
        faults.warn(
                "retention " + folder.file(),
                () -> "DialTap cannot apply retention to the rolled files of " + folder.file()
                        + ", and tries again later: " + cause.getMessage());
    }
}
