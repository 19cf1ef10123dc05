package dev.dialtap.cli.erase;

import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.cli.read.LogText;
import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.PartialLineRepair;
import dev.dialtap.internal.log.file.RolledFile;
import dev.dialtap.internal.log.retention.Draft;
import dev.dialtap.internal.util.LockedFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Replaces one file by its erased copy, line for line, so that shippers' cursors stay right. */
public final class FileEraser {
    /** The most bytes copied under the write lock, which blocks servers. The rest is copied before locking. */
    private static final long LAST_BYTES = 1 << 20;

    private static final int MAX_ROUNDS = 20;

    private final Subject subject;
    private final boolean emptyBodies;
    private final boolean offline;
    private final Locks locks;

    private record Live(FileChannel channel, @Nullable Object key, List<RolledFile> rolledBefore) {}

    /** With {@code offline}, the user has confirmed that nothing writes to the files that have no lock folder. */
    public FileEraser(Subject subject, boolean emptyBodies, boolean offline, Consumer<String> notes) {
        this.subject = subject;
        this.emptyBodies = emptyBodies;
        this.offline = offline;
        locks = new Locks(notes);
    }

    /** Throws if {@link #erase} would refuse the file. */
    public void check(Path found) throws IOException {
        Path file = LogFiles.current(found).toRealPath();
        try (InputStream in = Files.newInputStream(file)) {
            if (LogText.isUtf16(in)) {
                throw new IOException("it is in UTF-16. Save it as UTF-8 first");
            }
        }
        if (!offline && ManagedFile.of(file).isEmpty() && !ManagedFile.looksFinished(file)) {
            throw new IOException("it has no hidden folder of locks, so a server that writes to it would lose lines."
                    + " If it is a copy, or its server is stopped, add --offline");
        }
    }

    /** The number of entries that {@link #erase} would erase. */
    long count(Path found) throws IOException {
        LineEraser lines = new LineEraser(subject, emptyBodies);
        try (InputStream in = Files.newInputStream(LogFiles.current(found))) {
            lines.copy(LogText.inflate(in), OutputStream.nullOutputStream());
        }
        return lines.erased();
    }

    /** Gives the number of entries that it erased. If it throws, the file is as it was. */
    public long erase(Path found) throws IOException {
        check(found);
        Path file = LogFiles.current(found).toRealPath();
        LineEraser lines = new LineEraser(subject, emptyBodies);
        ManagedFile managed = ManagedFile.of(file).orElse(null);
        if (managed == null) {
            eraseUnmanaged(file, lines);
            return lines.erased();
        }
        Draft draft = Draft.of(managed.folder());
        try (LockedFile retention = locks.retention(managed.folder());
                Closeable cleanup = draft::remove) {
            draft.remove();
            if (managed.live()) {
                eraseLive(managed.folder(), draft, lines);
            } else {
                eraseFinished(LogFiles.current(file), draft, lines);
            }
        }
        return lines.erased();
    }

    private static void eraseUnmanaged(Path file, LineEraser lines) throws IOException {
        Path lockFile = file.resolveSibling("." + file.getFileName() + ".erase.lock");
        Draft draft = new Draft(file.resolveSibling("." + file.getFileName() + ".erase.draft"));
        try (FileChannel turn = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            // Another erase may have deleted the lock file after this one opened it, and the lock then excludes nobody.
            if (turn.tryLock() == null || !Files.exists(lockFile)) {
                throw new IOException("another erase is rewriting it");
            }
            try {
                draft.remove();
                eraseFinished(file, draft, lines);
            } finally {
                draft.remove();
                Files.delete(lockFile);
            }
        }
    }

    private static void eraseFinished(Path file, Draft draft, LineEraser lines) throws IOException {
        BasicFileAttributes before = attributes(file);
        try (FileChannel source = FileChannel.open(file);
                OutputStream out = draft.append(LogText.isGzip(source))) {
            lines.copy(LogText.inflate(Channels.newInputStream(source)), out);
        }
        draft.sync();
        BasicFileAttributes after = attributes(file);
        if (after.size() != before.size() || !after.lastModifiedTime().equals(before.lastModifiedTime())) {
            throw new IOException(
                    "a program wrote to it meanwhile, without taking DialTap's lock. Stop that program first");
        }
        publish(draft, file, lines);
    }

    private void eraseLive(LogFolder folder, Draft draft, LineEraser lines) throws IOException {
        Live live = openLive(folder);
        try (FileChannel source = live.channel()) {
            long copied = 0;
            for (int round = 0; round < MAX_ROUNDS && source.size() - copied > LAST_BYTES; round++) {
                copied = copy(source, copied, settledSize(folder, source), draft, lines);
                draft.sync();
            }
            try (LockedFile write = locks.write(folder)) {
                copy(source, copied, source.size(), draft, lines);
                publish(draft, placeOf(folder.requireFile(), live), lines);
            }
        }
    }

    /** Opens the log under the write lock, so that it cannot roll between reading its file key and opening it. */
    private Live openLive(LogFolder folder) throws IOException {
        try (LockedFile write = locks.write(folder)) {
            Path log = folder.requireFile();
            Object key = attributes(log).fileKey();
            List<RolledFile> rolled = RolledFile.list(log);
            return new Live(FileChannel.open(log), key, rolled);
        }
    }

    /** The end of the last whole line. The bytes before it never change, but a writer may truncate a partial line after it. */
    private long settledSize(LogFolder folder, FileChannel source) throws IOException {
        try (LockedFile write = locks.write(folder)) {
            return PartialLineRepair.endOfLastLine(source, source.size());
        }
    }

    private static long copy(FileChannel source, long from, long to, Draft draft, LineEraser lines) throws IOException {
        if (to < from) {
            throw new IOException("another program has emptied it meanwhile");
        }
        try (OutputStream out = draft.append(false)) {
            lines.copy(
                    BoundedInputStream.builder()
                            .setInputStream(Channels.newInputStream(source.position(from)))
                            .setMaxCount(to - from)
                            .get(),
                    out);
        }
        return to;
    }

    /**
     * The current path of the opened log: the log itself or, if it was rolled since, the rolled file that it became.
     */
    private static Path placeOf(Path log, Live live) throws IOException {
        Path place = RolledFile.list(log).stream()
                .filter(file -> !live.rolledBefore().contains(file))
                .map(RolledFile::path)
                .findFirst()
                .orElse(log);
        if (!Files.exists(place) || !Objects.equals(attributes(place).fileKey(), live.key())) {
            throw new IOException("another program has moved it meanwhile");
        }
        return place;
    }

    private static void publish(Draft draft, Path file, LineEraser lines) throws IOException {
        if (lines.erased() == 0) {
            return;
        }
        PosixFileAttributeView posix = Files.getFileAttributeView(draft.path(), PosixFileAttributeView.class);
        if (posix != null) {
            // The server must still be able to write to the file after root has erased from it.
            PosixFileAttributes original = Files.readAttributes(file, PosixFileAttributes.class);
            posix.setOwner(original.owner());
            posix.setGroup(original.group());
        }
        draft.publish(file, file);
    }

    private static BasicFileAttributes attributes(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class);
    }
}
