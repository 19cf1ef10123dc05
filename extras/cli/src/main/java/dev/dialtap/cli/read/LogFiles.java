package dev.dialtap.cli.read;

import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.RollName;
import dev.dialtap.internal.log.file.RolledFile;
import dev.dialtap.internal.log.retention.Retention;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that the arguments name. A folder means every file below it, except hidden files and folders. */
public final class LogFiles {
    public static final Path STANDARD_INPUT = Path.of("-");

    private final List<Path> arguments;
    private final boolean withRolled;
    private final Set<Path> given = new HashSet<>();
    private final Set<Path> torn = new TreeSet<>();

    private LogFiles(List<Path> arguments, boolean withRolled) {
        this.arguments = arguments;
        this.withRolled = withRolled;
    }

    /** The named files, each with its rolled files and its {@code .torn} file of unfinished lines. */
    public static LogFiles withRolled(List<Path> arguments) {
        return new LogFiles(arguments, true);
    }

    /** Uses standard input if there is no argument. Throws if that input is a terminal. */
    public static LogFiles orStandardInput(List<Path> arguments, boolean inIsTerminal) {
        if (arguments.isEmpty() && inIsTerminal) {
            throw new IllegalArgumentException("Name the log's files or folder, or pipe it in.");
        }
        return new LogFiles(arguments.isEmpty() ? List.of(STANDARD_INPUT) : arguments, false);
    }

    /** The files that were not returned before. A log that rolls while it is read appears here under its new name. */
    public List<Path> findNew() throws IOException {
        List<Path> found = new ArrayList<>();
        boolean again = !given.isEmpty();
        for (Path argument : arguments) {
            if (argument.equals(STANDARD_INPUT)) {
                add(argument, found);
            } else if (Files.isDirectory(argument)) {
                walk(argument).forEach(file -> add(file, found));
            } else if (!again) {
                if (!Files.exists(argument)) {
                    throw new IOException(argument + ": there is no such file or folder");
                }
                add(argument, found);
            }
            if (withRolled && Files.isRegularFile(argument)) {
                addRolled(argument, found);
            }
        }
        return found;
    }

    private void addRolled(Path argument, List<Path> found) throws IOException {
        try {
            Path log = Files.isSymbolicLink(argument) ? argument.toRealPath() : argument;
            RolledFile.list(log.toAbsolutePath())
                    .forEach(rolled -> add(log.resolveSibling(rolled.path().getFileName()), found));
            Stream.of(Path.of(log + ".torn")).filter(Files::exists).forEach(torn::add);
        } catch (IOException e) {
            throw new IOException(
                    "The rolled files of " + argument + " cannot be listed: " + FileFaults.describe(e), e);
        }
    }

    /** A warning for each log that was named without any of its rolled files, which hold all but its last hours. */
    public List<String> forgotten() {
        List<String> warnings = new ArrayList<>();
        for (Path argument : arguments) {
            List<Path> rolled = rolledFrom(argument);
            if (!rolled.isEmpty() && rolled.stream().noneMatch(given::contains)) {
                warnings.add(argument + " has rolled files beside it, which were left out: " + rolled.size()
                        + ". Name its folder to take them too.");
            }
        }
        return warnings;
    }

    /**
     * A warning for each log whose retention has deleted entries from {@code from} on, or any entries if it is null.
     */
    public List<String> deletedSince(@Nullable Instant from) {
        List<String> warnings = new ArrayList<>();
        for (Path file : new TreeSet<>(given)) {
            lastDeletedDay(file)
                    .filter(day -> from == null || !day.isBefore(LocalDate.ofInstant(from, ZoneOffset.UTC)))
                    .ifPresent(day -> warnings.add(
                            "The totals may be short: analytics.keepFiles or analytics.keepUsageDays has deleted files of "
                                    + file + " up to " + day + "."));
        }
        return warnings;
    }

    private static Optional<LocalDate> lastDeletedDay(Path log) {
        try {
            return Retention.lastDeleted(LogFolder.of(log.toRealPath())).map(RollName::day);
        } catch (IOException noReadableLog) {
            return Optional.empty();
        }
    }

    private static List<Path> rolledFrom(Path log) {
        try {
            return Files.isRegularFile(log)
                    ? RolledFile.list(log.toAbsolutePath().normalize()).stream()
                            .map(RolledFile::path)
                            .toList()
                    : List.of();
        } catch (IOException folderIsClosed) {
            return List.of();
        }
    }

    /** The files in which servers set unfinished lines aside. No bill counts those lines, so {@link #findNew} omits the files. */
    public Set<Path> torn() {
        return torn;
    }

    /** The file itself or, if retention has compressed it since it was found, its gzip file. */
    public static Path current(Path file) {
        Path compressed = Path.of(file + RolledFile.GZIP);
        return !Files.exists(file) && Files.exists(compressed) ? compressed : file;
    }

    private void add(Path file, List<Path> found) {
        if (file.toString().endsWith(".torn")) {
            torn.add(file);
        } else if (given.add(file.toAbsolutePath().normalize())) {
            found.add(file);
        }
    }

    private static Set<Path> walk(Path folder) throws IOException {
        Set<Path> files = new TreeSet<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path below, BasicFileAttributes attributes) {
                return isHidden(below) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && !isHidden(file)) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException fault) throws IOException {
                if (isHidden(file)
                        || fault instanceof NoSuchFileException
                        || fault instanceof FileSystemLoopException) {
                    return FileVisitResult.CONTINUE;
                }
                throw FileFaults.at(file, fault);
            }

            private boolean isHidden(Path path) {
                return !path.equals(folder) && path.getFileName().toString().startsWith(".");
            }
        });
        return files;
    }
}
