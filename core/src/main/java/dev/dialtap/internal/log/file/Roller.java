package dev.dialtap.internal.log.file;

import dev.dialtap.internal.settings.RetentionSettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rolls the log when it is large enough, or from an earlier day. The caller holds the write lock.
 *
 * <p>Days follow the JVM's clock, since the file system's may differ. A note (a small state file) keeps the day of the
 * log's last entry, so that only the first of several servers rolls a shared log after midnight.
 */
public final class Roller {
    // This note prevents the reuse of a name after its file was moved away, which would mislead a shipper's cursor.
    private static final String LAST_ROLL = "last-roll";
    private static final String DAY = "day";

    private final RetentionSettings settings;
    private final InstantSource clock;
    private final FaultReporter faults;
    private final Runnable afterRoll;
    // Guarded by this. Caches the day note, and stands in for it if the note cannot be written.
    private @Nullable LocalDate knownDay;
    // Guarded by this. Set until the daily roll succeeds, since the note has moved on to the new day by then.
    private boolean dailyRollDue;

    public Roller(RetentionSettings settings, InstantSource clock, FaultReporter faults, Runnable afterRoll) {
        this.settings = settings;
        this.clock = clock;
        this.faults = faults;
        this.afterRoll = afterRoll;
    }

    /** Whether the file was rolled. A synced file is flushed to the disk first. */
    public synchronized boolean rollIfDue(Path path, long size, boolean synced) {
        LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
        try {
            LocalDate lastWritten = advanceDay(path, today);
            dailyRollDue = size > 0 && settings.rollDaily() && (dailyRollDue || lastWritten.isBefore(today));
            if (size == 0 || (size < settings.rollBytes() && !dailyRollDue)) {
                return false;
            }
            if (synced) {
                LogFile.sync(path);
            }
            roll(LogFolder.of(path.toRealPath()), lastWritten);
            dailyRollDue = false;
        } catch (IOException e) {
            faults.warn("roll " + path, () -> "DialTap cannot roll " + path + ", and goes on writing to it: " + e);
            return false;
        }
        afterRoll.run();
        return true;
    }

    /** Returns the day of the log's last entry, and notes that the next is written today. */
    private LocalDate advanceDay(Path path, LocalDate today) throws IOException {
        if (knownDay != null && isCurrent(knownDay, today)) {
            return knownDay;
        }
        LogFolder folder = LogFolder.of(path.toRealPath());
        LocalDate last = Stream.concat(notedDay(folder).stream(), Stream.ofNullable(knownDay))
                .max(Comparator.naturalOrder())
                .orElse(null);
        if (last == null) {
            // There is no day note, since the log is new or from an earlier release. Use the file's modification time.
            LocalDate modified =
                    LocalDate.ofInstant(Files.getLastModifiedTime(path).toInstant(), ZoneOffset.UTC);
            last = modified.isBefore(today) ? modified : today;
        }
        knownDay = isCurrent(last, today) ? last : today;
        try {
            folder.writeNote(DAY, knownDay.toString());
        } catch (IOException e) {
            // Without the note, each server that shares the log rolls it once a day, which loses nothing.
        }
        return last.isBefore(knownDay) ? last : knownDay;
    }

    /**
     * Whether the noted day is today, or tomorrow because a server's clock is slightly fast. A later day is not
     * trusted.
     */
    private static boolean isCurrent(LocalDate day, LocalDate today) {
        return day.equals(today) || day.equals(today.plusDays(1));
    }

    private static Optional<LocalDate> notedDay(LogFolder folder) {
        try {
            return folder.readNote(DAY).map(LocalDate::parse);
        } catch (IOException | DateTimeParseException unusable) {
            return Optional.empty();
        }
    }

    private void roll(LogFolder folder, LocalDate lastWritten) throws IOException {
        Path log = folder.requireFile();
        RollName name = Stream.concat(RolledFile.list(log).stream().map(RolledFile::name), lastRoll(folder).stream())
                .max(Comparator.naturalOrder())
                .orElse(RollName.START)
                .next(lastWritten);
        Files.move(log, log.resolveSibling(log.getFileName() + "." + name));
        try {
            folder.writeNote(LAST_ROLL, name.toString());
        } catch (IOException e) {
            // Roll even if the note cannot be written, so that retention can free a full disk. The existing files'
            // names then give the last roll.
        }
    }

    private static Optional<RollName> lastRoll(LogFolder folder) throws IOException {
        return Files.isReadable(folder.state())
                ? folder.readNote(LAST_ROLL).flatMap(RollName::parse)
                : Optional.empty();
    }
}
