package dev.dialtap.internal.export.file;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.util.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The log file: rolled between batches, opened anew when it has been moved away, and repaired when its last writer died
 * in mid-line. A pipe or device is only written.
 */
public final class LogFile implements LineTarget {
    private static final long UNCHECKED = -1;

    private final Path path;
    private final Roller roller;
    private final boolean synced;
    private @Nullable Open open;
    private long size = UNCHECKED;

    private record Open(
            FileChannel channel, boolean regular, @Nullable Object key) {}

    /** A synced file is flushed to the disk before it is closed. */
    public LogFile(Path path, Roller roller, boolean synced) {
        this.path = path;
        this.roller = roller;
        this.synced = synced;
    }

    /** Creates the file, and so finds an unusable path now. */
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
        if (current == null
                || !current.channel().isOpen()
                || present == null
                || !Objects.equals(present.fileKey(), current.key())) {
            close(fragment);
        } else if (!current.regular() || (fragment > 0 && present.size() == size)) {
            return true;
        }
        if (present != null && present.isRegularFile()) {
            // Another has written since, or has emptied the file to make room.
            long whole = present.size() == size ? size : PartialLineRepair.moveAside(path);
            if (roller.rollIfDue(path, whole, present.lastModifiedTime())) {
                close(0);
            }
        }
        current = open == null ? open() : open;
        size = current.regular() ? current.channel().size() : UNCHECKED;
        return false;
    }

    @Override
    public long size() {
        return Math.max(0, size);
    }

    @Override
    public int write(byte[] bytes, int offset, int length) throws IOException {
        Open current = requireNonNull(open);
        int written = current.channel().write(ByteBuffer.wrap(bytes, offset, length));
        size += current.regular() ? written : 0;
        return written;
    }

    @Override
    public void close(long fragment) throws IOException {
        Open current = open;
        open = null;
        size = UNCHECKED;
        if (current != null) {
            try (FileChannel channel = current.channel()) {
                if (current.regular() && channel.isOpen()) {
                    if (fragment > 0 && channel.size() >= fragment) {
                        channel.truncate(channel.size() - fragment);
                    }
                    if (synced) {
                        channel.force(false);
                    }
                }
            }
        }
    }

    private Open open() throws IOException {
        FileChannel channel = PrivateFiles.append(path);
        BasicFileAttributes opened = attributes();
        open = new Open(channel, opened == null || opened.isRegularFile(), opened == null ? null : opened.fileKey());
        return open;
    }

    private @Nullable BasicFileAttributes attributes() throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
