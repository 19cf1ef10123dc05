package dev.dialtap.cli.read;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;
import org.apache.commons.compress.utils.BoundedArchiveInputStream;
import org.apache.commons.io.function.Uncheck;

/**
 * Reads files on all cores. A plain file is cut into parts, and a line belongs to the part in which it begins. A gzip,
 * UTF-16 or container log is read as one part.
 */
public final class LogScanner {
    private static final int PART_BYTES = 32 << 20;
    private static final int BATCH = 256;

    private final InputStream standardInput;
    private final boolean withItems;
    private final Progress progress;
    private final int partBytes;

    /** Takes entries, from several threads at once and in no order. */
    public interface Sink {
        void accept(Path file, List<Entry> entries);
    }

    private record Part(long lines, Damage damage) {}

    public LogScanner(InputStream standardInput, boolean withItems, Progress progress) {
        this(standardInput, withItems, progress, PART_BYTES);
    }

    LogScanner(InputStream standardInput, boolean withItems, Progress progress, int partBytes) {
        this.standardInput = standardInput;
        this.withItems = withItems;
        this.progress = progress;
        this.partBytes = partBytes;
    }

    /** Like {@link #scan}, and also reads the files that appear meanwhile, as when the log rolls. */
    public long scanAll(LogFiles files, Consumer<String> notes, Sink sink) throws IOException {
        long damagedLines = 0;
        for (List<Path> found = files.findNew(); !found.isEmpty(); found = files.findNew()) {
            damagedLines += scan(found, notes, sink);
        }
        return damagedLines;
    }

    /**
     * Names the damaged lines in {@code notes}, and returns their number. Throws if a file cannot be opened. A later read
     * error counts as damage at its line.
     */
    public long scan(List<Path> files, Consumer<String> notes, Sink sink) throws IOException {
        List<Damage> damages = scanInParallel(files, sink);
        for (int at = 0; at < files.size(); at++) {
            Path file = files.get(at);
            damages.get(at)
                    .describe(file.equals(LogFiles.STANDARD_INPUT) ? "standard input" : file.toString())
                    .forEach(notes);
        }
        return damages.stream().mapToLong(Damage::count).sum();
    }

    private List<Damage> scanInParallel(List<Path> files, Sink sink) throws IOException {
        files.forEach(file -> progress.expect(file.toFile().length()));
        ForkJoinPool pool = new ForkJoinPool();
        try (progress) {
            List<ForkJoinTask<Damage>> tasks = files.stream()
                    .map(file -> pool.submit(() -> scanFile(file, entries -> sink.accept(file, entries))))
                    .toList();
            return tasks.stream().map(ForkJoinTask::join).toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            pool.shutdownNow();
        }
    }

    private Damage scanFile(Path found, Consumer<List<Entry>> sink) {
        if (found.equals(LogFiles.STANDARD_INPUT)) {
            return scanStream(standardInput, sink);
        }
        try (FileChannel file = FileChannel.open(LogFiles.current(found))) {
            return Files.isRegularFile(found) && LogText.isPlain(file)
                    ? scanParts(file, sink)
                    : scanStream(Channels.newInputStream(file), sink);
        } catch (IOException e) {
            throw new UncheckedIOException(FileFaults.at(found, e));
        }
    }

    private Damage scanStream(InputStream bytes, Consumer<List<Entry>> sink) {
        Damage damage = new Damage();
        try {
            InputStream text = LogText.unwrap(progress.counting(bytes));
            if (text instanceof ContainerLog) {
                damage.markAsConsole();
            }
            read(new EntryReader(text, withItems, damage), Long.MAX_VALUE, damage, sink);
        } catch (IOException e) {
            damage.add(1, unreadable(e));
        }
        return damage;
    }

    private Damage scanParts(FileChannel file, Consumer<List<Entry>> sink) throws IOException {
        long size = file.size();
        List<ForkJoinTask<Part>> parts = new ArrayList<>();
        for (long at = 0; at < size; at += partBytes) {
            long start = at;
            parts.add(ForkJoinTask.adapt(() -> scanPart(file, start, Math.min(partBytes, size - start), sink)));
        }
        ForkJoinTask.invokeAll(parts);
        Damage damage = new Damage();
        long lines = 0;
        for (ForkJoinTask<Part> task : parts) {
            Part part = task.join();
            damage.addAll(part.damage(), lines);
            lines += part.lines();
        }
        return damage;
    }

    private Part scanPart(FileChannel file, long start, long length, Consumer<List<Entry>> sink) {
        // Start one byte early, to see whether the part begins right after a line end.
        int before = start == 0 ? 0 : 1;
        Damage damage = new Damage();
        EntryReader lines = new EntryReader(readFrom(file, start - before), withItems, damage);
        if (before > 0) {
            Uncheck.run(lines::skipLine);
        }
        Part part = new Part(read(lines, before + length, damage, sink), damage);
        progress.advance(length);
        return part;
    }

    /** A stream with its own position, so that all parts can share one channel. */
    private static InputStream readFrom(FileChannel file, long start) {
        return new BoundedArchiveInputStream(start, Long.MAX_VALUE - start) {
            @Override
            protected int read(long position, ByteBuffer into) throws IOException {
                return file.read(into, position);
            }
        };
    }

    /** Reads the entries and returns the number of lines. */
    private static long read(EntryReader lines, long limit, Damage damage, Consumer<List<Entry>> sink) {
        List<Entry> batch = new ArrayList<>();
        long count = 0;
        try {
            for (; lines.hasLineBefore(limit); count++) {
                Entry entry = lines.next(count + 1);
                if (entry != null) {
                    batch.add(entry);
                }
                if (batch.size() == BATCH) {
                    sink.accept(batch);
                    batch = new ArrayList<>();
                }
            }
        } catch (IOException e) {
            damage.add(count + 1, unreadable(e));
        }
        sink.accept(batch);
        return count;
    }

    private static String unreadable(IOException fault) {
        return "nothing can be read from here on: " + FileFaults.describe(fault);
    }
}
