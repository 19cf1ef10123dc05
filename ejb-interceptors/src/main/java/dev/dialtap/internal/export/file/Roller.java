package dev.dialtap.internal.export.file;

import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.settings.RetentionSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the log the newest rolled file when it is large enough, or from an earlier day. The caller has the write lock. */
public final class Roller {
    // Keeps a name from coming back after its file was shipped away, which would mislead a cursor.
    private static final String LAST_ROLL = "last-roll";

    private final RetentionSettings settings;
    private final InstantSource clock;
    private final FaultReporter faults;
    private final Runnable afterRoll;

    public Roller(RetentionSettings settings, InstantSource clock, FaultReporter faults, Runnable afterRoll) {
        this.settings = settings;
        this.clock = clock;
        this.faults = faults;
        this.afterRoll = afterRoll;
    }

    /** Whether the file was rolled. */
    public boolean rollIfDue(Path path, long size, FileTime modified) {
        LocalDate lastWritten = LocalDate.ofInstant(modified.toInstant(), ZoneOffset.UTC);
        boolean newDay =
                settings.rollDaily() && lastWritten.isBefore(LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC));
        if (size == 0 || (size < settings.rollBytes() && !newDay)) {
            return false;
        }
        try {
            roll(LogFolder.of(path.toRealPath()), lastWritten);
        } catch (IOException e) {
            faults.warn("roll " + path, () -> "DialTap cannot roll " + path + ", and goes on writing to it: " + e);
            return false;
        }
        afterRoll.run();
        return true;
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
            // A full disk must still roll, since retention is what makes room. The files' own names are nearly as good.
        }
    }

    private static Optional<RollName> lastRoll(LogFolder folder) throws IOException {
        return Files.isReadable(folder.state())
                ? folder.readNote(LAST_ROLL).flatMap(RollName::parse)
                : Optional.empty();
    }
}
