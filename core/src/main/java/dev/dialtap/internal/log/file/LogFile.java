package dev.dialtap.internal.log.file;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.util.Interrupts;
import dev.dialtap.internal.util.PrivateFiles;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The log file. Before a batch it is rolled if due, and repaired if its last writer died in mid-line. A pipe or device
 * is only written.
 *
 * <p>A file is opened by name for each batch, and closed before the write lock is released. Reopening detects another
 * writer's roll even on Windows, which has no file keys. It also shows the next writer the file's true end on NFS,
 * which flushes on close and asks the server on open.
 */
public final class LogFile implements LineTarget {
    private static final long UNCHECKED = -1;

    private final Path path;
    private final Roller roller;
    private final boolean synced;
    private @Nullable Open open;
    private long size = UNCHECKED;

    // A stream, because an interrupt makes a channel's write throw even after its bytes are in the file.
    private record Open(
            FileOutputStream out, boolean regular, @Nullable Object key) {}

    /** With {@code synced}, the file is flushed to the disk before it is rolled or closed. */
    public LogFile(Path path, Roller roller, boolean synced) {
        this.path = path;
        this.roller = roller;
        this.synced = synced;
    }

    /** What to tell the user of a log file that could not be created. */
    public static String describeUnusable(@Nullable Path path, IOException cause) {
        return "analytics.logFile is " + path + ", which cannot be written (" + cause
                + "). Name a file in a folder that the server may write to, or - for standard output.";
    }

    /** Creates the file if it is missing, so that an unusable path fails at startup. */
    public static void create(Path path) throws IOException {
        // Opening a pipe would wait for its reader.
        if (!Files.exists(path)
                || !Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
            PrivateFiles.append(path).close();
        }
    }

    @Override
    public boolean prepare(long fragment) throws IOException {
        Open current = open;
        BasicFileAttributes present = attributes();
        boolean same = current != null
                && current.out().getChannel().isOpen()
                && present != null
                && Objects.equals(present.fileKey(), current.key());
        if (same && !requireNonNull(current).regular()) {
            return true;
        }
        if (same && fragment > 0 && requireNonNull(present).size() == size) {
            return true;
        }
        // If the same file has another size, someone truncated it, and the partial line is already gone.
        closeFile(same ? 0 : fragment);
        if (present == null || present.isRegularFile()) {
            roller.rollIfDue(path, repairedSize(), synced);
        }
        open();
        return false;
    }

    @Override
    public long size() {
        return Math.max(0, size);
    }

    @Override
    public int write(byte[] bytes, int offset, int length) throws IOException {
        Open current = requireNonNull(open);
        int written = length;
        try {
            current.out().write(bytes, offset, length);
        } catch (IOException e) {
            // A full disk may have accepted part of the bytes. Count those as written; the next write will fail again.
            BasicFileAttributes now = current.regular() ? attributes() : null;
            if (now == null || !Objects.equals(now.fileKey(), current.key()) || now.size() <= size) {
                throw e;
            }
            written = (int) Math.min(length, now.size() - size);
        }
        size += current.regular() ? written : 0;
        return written;
    }

    @Override
    public void commit() throws IOException {
        if (open != null && open.regular()) {
            closeFile(0);
        }
    }

    @Override
    public void close(long fragment) throws IOException {
        closeFile(fragment);
        if (synced && Files.isRegularFile(path)) {
            sync(path);
        }
    }

    /** Flushes the file to the disk. */
    public static void sync(Path path) throws IOException {
        Interrupts.outlast(() -> {
            try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                file.force(false);
                return path;
            }
        });
    }

    private long repairedSize() throws IOException {
        try {
            return PartialLineRepair.moveAside(path);
        } catch (NoSuchFileException movedAway) {
            create(path);
            return 0;
        }
    }

    private void closeFile(long fragment) throws IOException {
        Open current = open;
        open = null;
        size = UNCHECKED;
        if (current != null) {
            try (FileChannel channel = current.out().getChannel()) {
                if (current.regular() && channel.isOpen() && fragment > 0 && channel.size() >= fragment) {
                    channel.truncate(channel.size() - fragment);
                }
            }
        }
    }

    private void open() throws IOException {
        // Create the file first, because FileOutputStream cannot set its permissions.
        create(path);
        FileOutputStream out = new FileOutputStream(path.toFile(), true);
        BasicFileAttributes opened = attributes();
        open = new Open(out, opened == null || opened.isRegularFile(), opened == null ? null : opened.fileKey());
        size = opened != null && opened.isRegularFile() ? opened.size() : UNCHECKED;
    }

    private @Nullable BasicFileAttributes attributes() throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
