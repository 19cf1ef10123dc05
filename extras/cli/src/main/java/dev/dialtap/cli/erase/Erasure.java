package dev.dialtap.cli.erase;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.FileFaults;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.internal.log.file.LineReader;
import dev.dialtap.internal.log.file.RolledFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Searches the files for a subject's entries, and rewrites those that have any. One file's failure does not stop the rest. */
public final class Erasure {
    private final Subject subject;
    private final FileEraser eraser;
    private final boolean dryRun;
    private final Logs logs;
    private final Map<Path, Long> byFile = new TreeMap<>();
    private final LongAdder erasedBefore = new LongAdder();
    private long damagedLines;
    private int failedFiles;

    /**
     * The outcome of an erasure. {@code byFile} counts the entries erased in each file, or to be erased in a dry run.
     */
    public record Result(Map<Path, Long> byFile, long erasedBefore, long damagedLines, int failedFiles) {
        public long entries() {
            return byFile.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    public Erasure(Subject subject, FileEraser eraser, boolean dryRun, Logs logs) {
        this.subject = subject;
        this.eraser = eraser;
        this.dryRun = dryRun;
        this.logs = logs;
    }

    public Result run() throws IOException {
        LogFiles files = logs.files();
        for (List<Path> found = files.findNew(); !found.isEmpty(); found = files.findNew()) {
            Map<Path, Long> matches = new ConcurrentHashMap<>();
            damagedLines += logs.scanner().scan(found, logs.notes(), (file, entries) -> count(file, entries, matches));
            new TreeMap<>(matches).forEach(this::erase);
        }
        for (Path torn : files.torn()) {
            checkTorn(torn);
        }
        return new Result(byFile, erasedBefore.sum(), damagedLines, failedFiles);
    }

    private void count(Path file, List<Entry> entries, Map<Path, Long> matches) {
        for (Entry entry : entries) {
            if (subject.owns().test(entry) && entry.erased()) {
                erasedBefore.increment();
            } else if (subject.owns().test(entry)) {
                matches.merge(file, 1L, Long::sum);
            }
        }
    }

    private void erase(Path file, long matches) {
        try {
            eraser.check(file);
            long left = matches - tally(file, dryRun ? eraser.count(file) : eraser.erase(file));
            // If fewer entries were erased than found, the log may have rolled since the search. Try its rolled files,
            // newest first.
            List<RolledFile> rolled =
                    left > 0 && !dryRun ? RolledFile.list(LogFiles.current(file).toRealPath()) : List.of();
            for (int newest = rolled.size() - 1; newest >= 0 && left > 0; newest--) {
                Path older = rolled.get(newest).path();
                left -= tally(older, eraser.erase(older));
            }
            if (left > 0) {
                damagedLines += left;
                logs.notes()
                        .accept(
                                file + ": " + left
                                        + " of the entries could not be rewritten: they are not valid JSON, or lie in a console or container log");
            }
        } catch (IOException e) {
            failedFiles++;
            logs.notes().accept(file + " cannot be erased, and is unchanged: " + FileFaults.describe(e));
        }
    }

    private long tally(Path file, long erased) {
        if (erased > 0) {
            byFile.merge(file, erased, Long::sum);
        }
        return erased;
    }

    /** An unfinished line cannot be parsed or rewritten, so it is only reported. */
    private void checkTorn(Path torn) throws IOException {
        try (InputStream in = Files.newInputStream(torn)) {
            LineReader lines = new LineReader(in);
            long number = 1;
            for (byte[] line = lines.next(); line != null; line = lines.next(), number++) {
                if (subject.isNamedIn().test(new String(line, UTF_8))) {
                    damagedLines++;
                    logs.notes()
                            .accept(
                                    torn + ":" + number
                                            + ": an unfinished line has that id or text. No bill counts this file, so delete it");
                }
            }
        }
    }
}
