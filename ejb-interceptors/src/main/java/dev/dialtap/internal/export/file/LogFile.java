package dev.dialtap.internal.export.file;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.metrics.FaultReporter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The log file: rolled between batches, and opened anew when it has been moved away. A pipe or device is only written. */
public final class LogFile implements LineTarget {
    private final Path path;
    private final long rollBytes;
    private final InstantSource clock;
    private final FaultReporter faults;
    private @Nullable Open open;

    private record Open(
            FileChannel channel, boolean regular, @Nullable Object key) {}

    public LogFile(Path path, long rollBytes, InstantSource clock, FaultReporter faults) {
        this.path = path;
        this.rollBytes = rollBytes;
        this.clock = clock;
        this.faults = faults;
    }

    /** Finds an unusable path now, and repairs a file that a crash left in mid-line. */
    public void check() throws IOException {
        BasicFileAttributes present = attributes();
        // Opening a pipe would wait for its reader.
        if (present == null || !present.isOther()) {
            open();
        }
    }

    @Override
    public boolean prepare(long fragment) throws IOException {
        Open current = open;
        BasicFileAttributes present = attributes();
        if (current != null
                && current.channel().isOpen()
                && present != null
                && Objects.equals(present.fileKey(), current.key())) {
            if (!current.regular()) {
                return true;
            }
            if (fragment > 0) {
                // Shorter than that, the file was emptied in place to make room.
                return present.size() >= fragment;
            }
            if (!roll(present)) {
                return true;
            }
        }
        close(fragment);
        open();
        return false;
    }

    @Override
    public int write(byte[] bytes, int offset, int length) throws IOException {
        return requireNonNull(open).channel().write(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public void close(long fragment) throws IOException {
        Open current = open;
        open = null;
        if (current != null) {
            try (FileChannel channel = current.channel()) {
                if (fragment > 0 && current.regular() && channel.isOpen() && channel.size() >= fragment) {
                    channel.truncate(channel.size() - fragment);
                }
            }
        }
    }

    private void open() throws IOException {
        if (Files.isRegularFile(path)) {
            PartialLineRepair.moveAside(path);
        }
        FileChannel channel = PrivateFiles.append(path);
        BasicFileAttributes opened = attributes();
        open = new Open(channel, opened == null || opened.isRegularFile(), opened == null ? null : opened.fileKey());
    }

    private boolean roll(BasicFileAttributes present) {
        LocalDate lastWritten = LocalDate.ofInstant(present.lastModifiedTime().toInstant(), ZoneOffset.UTC);
        boolean newDay = lastWritten.isBefore(LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC));
        if (present.size() == 0 || (present.size() < rollBytes && !newDay)) {
            return false;
        }
        try {
            RolledFiles.add(path.toRealPath(), lastWritten);
            return true;
        } catch (IOException e) {
            faults.warn("roll " + path, () -> "DialTap cannot roll " + path + ", and goes on writing to it: " + e);
            return false;
        }
    }

    private @Nullable BasicFileAttributes attributes() throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
