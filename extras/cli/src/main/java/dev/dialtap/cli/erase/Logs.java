package dev.dialtap.cli.erase;

import dev.dialtap.cli.read.FileFaults;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.cli.read.LogScanner;
import dev.dialtap.cli.read.LogText;
import dev.dialtap.cli.read.Progress;
import dev.dialtap.internal.log.file.LineReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOBiConsumer;

/** The logs that the user named, each with its rolled files. Every pass lists them anew, since they may roll meanwhile. */
public record Logs(List<Path> arguments, Progress progress, Consumer<String> notes) {
    /** What logrotate, Docker and the kubelet add to a log's name: a number or a date, and a compressor's extension. */
    private static final Pattern ROTATED =
            Pattern.compile("(\\.\\d{1,4}|[.-]\\d{4}-?\\d\\d-?\\d\\d[\\d-]*)(\\.[a-z]\\w*)?");

    /** Throws {@link IllegalArgumentException} for standard input or a pipe, which could be read only once. */
    public Logs {
        if (arguments.stream().anyMatch(Logs::isStream)) {
            throw new IllegalArgumentException(
                    "This command reads the log more than once, and cannot take standard input or a pipe.");
        }
    }

    LogFiles files() throws IOException {
        List<Path> all = new ArrayList<>(arguments);
        for (Path argument : arguments) {
            if (Files.isRegularFile(argument)) {
                all.addAll(rotatedFrom(Files.isSymbolicLink(argument) ? argument.toRealPath() : argument));
            }
        }
        return LogFiles.withRolled(all);
    }

    private static List<Path> rotatedFrom(Path log) throws IOException {
        String name = log.getFileName().toString();
        try (Stream<Path> siblings = Files.list(log.resolveSibling("."))) {
            return siblings.map(sibling -> sibling.getFileName().toString())
                    .filter(other -> other.startsWith(name)
                            && ROTATED.matcher(other.substring(name.length())).matches())
                    .sorted()
                    .map(log::resolveSibling)
                    .toList();
        } catch (IOException e) {
            throw new IOException("The rolled files of " + log + " cannot be listed: " + FileFaults.describe(e), e);
        }
    }

    LogScanner scanner() {
        return new LogScanner(InputStream.nullInputStream(), false, progress);
    }

    /**
     * Visits the lines of all files, up to any read error. It reports no damage, since the pass with a scanner does.
     */
    void forEachLine(IOBiConsumer<Path, byte[]> visitor) throws IOException {
        LogFiles files = files();
        try (progress) {
            for (List<Path> found = files.findNew(); !found.isEmpty(); found = files.findNew()) {
                found.forEach(file -> progress.expect(file.toFile().length()));
                for (Path file : found) {
                    try (InputStream bytes = Files.newInputStream(LogFiles.current(file))) {
                        visitLines(file, bytes, visitor);
                    } catch (IOException e) {
                        throw FileFaults.at(file, e);
                    }
                }
            }
        }
    }

    private void visitLines(Path file, InputStream bytes, IOBiConsumer<Path, byte[]> visitor) {
        try {
            LineReader lines = new LineReader(LogText.unwrap(progress.counting(bytes)));
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                visitor.accept(file, line);
            }
            visitor.accept(file, lines.rest());
        } catch (IOException reportedAsDamage) {
            // The lines before the damage have been visited.
        }
    }

    private static boolean isStream(Path argument) {
        return argument.equals(LogFiles.STANDARD_INPUT)
                || (Files.exists(argument) && !Files.isRegularFile(argument) && !Files.isDirectory(argument));
    }
}
