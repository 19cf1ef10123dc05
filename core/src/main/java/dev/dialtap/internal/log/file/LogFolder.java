package dev.dialtap.internal.log.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.util.LockedFile;
import dev.dialtap.internal.util.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a log's files are.
 *
 * @param file the log file's real path; null for standard output, a pipe or a device
 * @param state the folder for the log's locks, cursors and journals. It is hidden, so that a log collector's pattern
 *     such as {@code aidial.log*} does not match it
 */
public record LogFolder(@Nullable Path file, Path state) {
    /** {@code file} must exist, or be null for standard output. */
    public static LogFolder of(@Nullable Path file, Path outputDir) throws IOException {
        return file != null && Files.isRegularFile(file)
                ? of(file.toRealPath())
                : new LogFolder(null, outputDir.resolve(".dialtap"));
    }

    public static LogFolder of(Path realFile) {
        return new LogFolder(realFile, realFile.resolveSibling("." + realFile.getFileName() + ".dialtap"));
    }

    /** The log file's path. Throws if the log is not a regular file. */
    public Path requireFile() {
        return requireNonNull(file);
    }

    /** Where unfinished lines are kept. */
    public Path tornFile() {
        return PartialLineRepair.asideOf(requireFile());
    }

    /** Takes the named lock; null if another server or application holds it. */
    public @Nullable LockedFile tryLock(String name) throws IOException {
        return LockedFile.tryOpen(state.resolve(name + ".lock"));
    }

    /** Reads a small text file from the hidden folder; empty if there is none. */
    public Optional<String> readNote(String name) throws IOException {
        try {
            return Optional.of(Files.readString(state.resolve(name), ISO_8859_1));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Replaces the note atomically. */
    public void writeNote(String name, String text) throws IOException {
        PrivateFiles.createFolder(state);
        Path draft = Files.writeString(state.resolve(name + ".new"), text, ISO_8859_1);
        Files.move(draft, state.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
}
