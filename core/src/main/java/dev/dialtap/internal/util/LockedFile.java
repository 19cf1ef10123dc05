package dev.dialtap.internal.util;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An exclusively locked file, across processes and across the applications of one process. The system frees it when its
 * holder dies.
 *
 * <p>POSIX drops a process's lock when any part of that process closes the file. So a second application must learn
 * that the file is taken without opening it: from a shared lock on a guard file, which the JVM gives out only once.
 */
public final class LockedFile implements Closeable {
    private final Path path;
    private final FileChannel guard;
    private final RandomAccessFile content;

    private LockedFile(Path path, FileChannel guard, RandomAccessFile content) {
        this.path = path;
        this.guard = guard;
        this.content = content;
    }

    /** Opens and locks the file, creating it if needed. Returns null if it is already locked. */
    public static @Nullable LockedFile tryOpen(Path file) throws IOException {
        FileChannel guard = PrivateFiles.readAndWrite(file.resolveSibling("guard"));
        RandomAccessFile content = null;
        LockedFile locked = null;
        try {
            if (guard.tryLock(
                            Integer.toUnsignedLong(file.getFileName().toString().hashCode()), 1, true)
                    != null) {
                // Create the file first, because RandomAccessFile cannot set its permissions.
                PrivateFiles.readAndWrite(file).close();
                content = new RandomAccessFile(file.toFile(), "rw");
                locked = content.getChannel().tryLock() == null ? null : new LockedFile(file, guard, content);
            }
            return locked;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return null;
        } finally {
            if (locked == null) {
                close(guard, content);
            }
        }
    }

    public Path path() {
        return path;
    }

    /** The open file. It is not a channel, since an interrupt would close a channel and so release the lock. */
    public RandomAccessFile content() {
        return content;
    }

    /** Deletes and closes the file. Where the OS allows it, the file is deleted while it is still locked. */
    public void delete() throws IOException {
        try {
            Files.deleteIfExists(path);
        } catch (IOException openOnWindows) {
            close();
            Files.deleteIfExists(path);
        } finally {
            close();
        }
    }

    @Override
    public void close() throws IOException {
        close(guard, content);
    }

    private static void close(FileChannel guard, @Nullable RandomAccessFile content) throws IOException {
        try (guard) {
            if (content != null) {
                content.close();
            }
        }
    }
}
