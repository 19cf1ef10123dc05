package dev.dialtap.internal.log.ship;

import dev.dialtap.internal.log.file.LineReader;
import dev.dialtap.internal.log.file.RollName;
import dev.dialtap.internal.log.file.RolledFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Reads a log's lines from a cursor on: the rolled files in order, then the log itself as it grows and is rolled. Not thread-safe. */
final class LogFollower implements Closeable {
    private static final int BATCH_LINES = 1_000;
    private static final int BATCH_BYTES = 4 << 20;

    private final Path log;
    private final Runnable onGap;
    private Cursor cursor;
    private long offset;
    private boolean atEnd = true;
    private boolean damaged;
    private @Nullable Source source;

    private sealed interface Source extends Closeable {}

    private record Rolled(RollName name, InputStream in, LineReader lines) implements Source {
        @Override
        public void close() throws IOException {
            in.close();
        }
    }

    /** The current log file. The open channel still reads it after it is rolled. */
    private record Live(FileChannel channel, @Nullable Object key) implements Source {
        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    /** {@code onGap} runs when a file is deleted, replaced or found damaged before it was read to its end. */
    LogFollower(Path log, Cursor start, Runnable onGap) {
        this.log = log;
        this.onGap = onGap;
        cursor = start;
    }

    /** The position after the lines that {@link #next} last returned. */
    Cursor cursor() {
        return cursor;
    }

    /** How many bytes of the cursor's file have been returned. */
    long offset() {
        return offset;
    }

    /** Whether {@link #next} last reached the end of the log. */
    boolean isAtEnd() {
        return atEnd;
    }

    /** The next batch of lines; empty at the end of the log. After an exception, use a new follower. */
    List<byte[]> next() throws IOException {
        for (Source from = source != null ? source : open(); from != null; from = open()) {
            // Checked before reading: a file that was already rolled cannot grow, so the read gets all of it.
            boolean isLast = from instanceof Live live && isStillTheLog(live);
            long start = offset;
            List<byte[]> batch = read(linesOf(from));
            atEnd = isLast && batch.size() < BATCH_LINES && offset - start < BATCH_BYTES;
            if (!batch.isEmpty() || isLast) {
                return batch;
            }
            leave(from);
        }
        atEnd = true;
        return List.of();
    }

    @Override
    public void close() throws IOException {
        Source open = source;
        source = null;
        if (open != null) {
            open.close();
        }
    }

    private List<byte[]> read(LineReader lines) throws IOException {
        List<byte[]> batch = new ArrayList<>();
        long start = offset;
        byte[] line;
        while (batch.size() < BATCH_LINES && offset - start < BATCH_BYTES && (line = nextOf(lines)) != null) {
            batch.add(line);
            cursor = cursor.after(line);
            offset += line.length + 1;
        }
        return batch;
    }

    /** Treats damage in a compressed file as its end. Otherwise that file would block all later ones for good. */
    private byte @Nullable [] nextOf(LineReader lines) throws IOException {
        try {
            return damaged ? null : lines.next();
        } catch (ZipException | EOFException e) {
            damaged = true;
            onGap.run();
            return null;
        }
    }

    /** Opens the file to read its size, because NFS refreshes the size only on open. */
    private static long sizeOnOpening(Path file) throws IOException {
        try (FileChannel opened = FileChannel.open(file)) {
            return opened.size();
        }
    }

    /**
     * A reader for the source. The current log gets a new one for each batch, since a partial last line may have been
     * truncated since.
     */
    private LineReader linesOf(Source from) throws IOException {
        return from instanceof Live live
                ? new LineReader(Channels.newInputStream(live.channel().position(offset)))
                : ((Rolled) from).lines();
    }

    private void leave(Source finished) throws IOException {
        boolean emptied = finished instanceof Live live && live.channel().size() < offset;
        RolledFile next = nextRolled();
        // Compare the file keys (inodes) before closing the file, since the system may reuse a closed file's key.
        boolean wasRolled = next != null
                && finished instanceof Live live
                && live.key() != null
                && live.key().equals(keyOf(next.path()))
                && sizeOnOpening(next.path()) == offset;
        close();
        if (finished instanceof Rolled rolled) {
            cursor = Cursor.at(rolled.name());
            return;
        }
        if (emptied) {
            onGap.run();
        }
        if (cursor.lines() == 0 || !beginsAsCursorSays(next == null ? log : next.path())) {
            // Another program has moved the file, so start on the new log.
            cursor = Cursor.at(cursor.sent());
        } else if (next != null && wasRolled) {
            cursor = Cursor.at(next.name());
        }
        // Otherwise a rewritten copy has replaced the file and may have grown since, so the cursor continues in the
        // copy.
    }

    /** Opens the cursor's file and skips the lines already sent. Null if there is no log yet. */
    private @Nullable Source open() throws IOException {
        while (true) {
            Source opened = openCursorsFile();
            source = opened;
            offset = 0;
            damaged = false;
            if (opened == null || skipSent(linesOf(opened))) {
                return opened;
            }
            onGap.run();
            close();
            cursor = Cursor.at(cursor.sent());
        }
    }

    private @Nullable Source openCursorsFile() throws IOException {
        RolledFile rolled = nextRolled();
        if (rolled == null) {
            Live live = openLog();
            rolled = nextRolled();
            if (rolled == null) {
                return live;
            }
            // The log rolled while it was being opened, so "live" may be the new file. Read the rolled one first.
            if (live != null) {
                live.close();
            }
        }
        InputStream in = openRolled(rolled);
        return new Rolled(rolled.name(), in, new LineReader(in));
    }

    private InputStream openRolled(RolledFile rolled) throws IOException {
        try {
            return RolledFile.open(rolled.path());
        } catch (ZipException | EOFException noGzip) {
            onGap.run();
            return InputStream.nullInputStream();
        }
    }

    private @Nullable Live openLog() throws IOException {
        try {
            Object key = keyOf(log);
            return new Live(FileChannel.open(log), key);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private boolean skipSent(LineReader lines) throws IOException {
        for (long count = 0; count < cursor.lines(); count++) {
            byte[] line = nextOf(lines);
            if (line == null || (count == 0 && !Cursor.fingerprint(line).equals(cursor.firstLine()))) {
                return false;
            }
            offset += line.length + 1;
        }
        return true;
    }

    private boolean beginsAsCursorSays(Path file) throws IOException {
        try (InputStream in = RolledFile.open(file)) {
            byte[] first = new LineReader(in).next();
            return first != null && Cursor.fingerprint(first).equals(cursor.firstLine());
        } catch (NoSuchFileException e) {
            if (file.equals(log) && nextRolled() == null) {
                return false;
            }
            throw e;
        }
    }

    private boolean isStillTheLog(Live live) throws IOException {
        try {
            // Windows has no file keys, and there only the listing shows a roll.
            boolean same =
                    live.key() == null ? nextRolled() == null : live.key().equals(keyOf(log));
            return same && live.channel().size() >= offset;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private static @Nullable Object keyOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    private @Nullable RolledFile nextRolled() throws IOException {
        return RolledFile.list(log).stream()
                .filter(file -> file.name().isAfter(cursor.sent()))
                .findFirst()
                .orElse(null);
    }
}
