package dev.dialtap.internal.util;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file that one holder at a time has open, across processes and across the applications of one process. The system
 * frees it when its holder dies.
 *
 * <p>POSIX drops a process's lock when any part of that process closes the file. So a second application must learn that
 * the file is taken without opening it: from a shared lock on a guard file, which the JVM gives out only once.
 */
public final class LockedFile implements Closeable {
    private final FileChannel guard;
    private final FileChannel channel;

    private LockedFile(FileChannel guard, FileChannel channel) {
        this.guard = guard;
        this.channel = channel;
    }

    /** Creates the file if need be. Null if another holds it. */
    public static @Nullable LockedFile tryOpen(Path file) throws IOException {
        FileChannel guard = PrivateFiles.readAndWrite(file.resolveSibling("guard"));
        FileChannel channel = null;
        LockedFile locked = null;
        try {
            if (guard.tryLock(
                            Integer.toUnsignedLong(file.getFileName().toString().hashCode()), 1, true)
                    != null) {
                channel = PrivateFiles.readAndWrite(file);
                locked = channel.tryLock() == null ? null : new LockedFile(guard, channel);
            }
            return locked;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return null;
        } finally {
            if (locked == null) {
                close(guard, channel);
            }
        }
    }

    public FileChannel channel() {
        return channel;
    }

    @Override
    public void close() throws IOException {
        close(guard, channel);
    }

    private static void close(FileChannel guard, @Nullable FileChannel channel) throws IOException {
        try (guard) {
            if (channel != null) {
                channel.close();
            }
        }
    }
}
