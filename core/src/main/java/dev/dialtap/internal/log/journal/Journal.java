package dev.dialtap.internal.log.journal;

import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import dev.dialtap.internal.util.Interrupts;
import dev.dialtap.internal.util.LockedFile;
import dev.dialtap.internal.util.PrivateFiles;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One web module's journal. It also adopts the journals that dead servers left in the same folder. A file is named
 * {@code <hash of log>-<hash of module>-<random>.journal}.
 */
public final class Journal implements AutoCloseable {
    private static final String ENDING = ".journal";
    // How long a dead module's journal is left for its restart, since only that module can price its jobs.
    private static final Duration OWNER_GRACE = Duration.ofMinutes(10);

    private final JournalFolder folder;
    private final int bytes;
    private final String modulePrefix;
    private final UnaryOperator<String> withoutQuery;
    private final Monitoring monitoring;
    private final FaultReporter faults;
    private final List<JournalFile> adopted = new CopyOnWriteArrayList<>();
    private volatile @Nullable JournalFile own;
    // All guarded by this.
    private final Map<Path, Instant> abandonedSince = new HashMap<>();
    private boolean warnedOfNoFile;
    private boolean closed;

    /**
     * Creates the module's file, or warns that it cannot.
     *
     * @param module empty outside a web module. Any module may adopt such a journal at once
     * @param bytes 0 to write no journal. What an earlier run left is still recovered
     * @param withoutQuery masks a URI's query values, which may hold a prompt
     */
    public Journal(
            JournalFolder folder, String module, int bytes, UnaryOperator<String> withoutQuery, Monitoring monitoring) {
        this.folder = folder;
        this.bytes = bytes;
        this.withoutQuery = withoutQuery;
        this.monitoring = monitoring;
        faults = monitoring.faults();
        modulePrefix = JournalFolder.prefixFor(module);
        createOwn();
    }

    public JournalSlot newSlot() {
        JournalFile file = own;
        if (file == null) {
            monitoring.metrics().get(MetricId.JOURNAL_SKIPPED).add(bytes == 0 ? 0 : 1);
            // A new slot rather than JournalSlot.NONE, or all calls would contend for that one object's lock.
            return new JournalSlot(null, 0);
        }
        return file.newSlot();
    }

    /** Makes the journal usable again after its file was deleted or truncated, or its disk failed. */
    public synchronized void repair() {
        if (!closed) {
            replaceOwnIfDeleted();
            createOwn();
            for (JournalFile file : files().toList()) {
                if (file.repair()) {
                    faults.warn(
                            "journal cut",
                            () -> "DialTap's journal " + file.path()
                                    + " was cut or overwritten, so a kill would lose the calls and jobs that were in it. New calls are journaled again");
                }
            }
        }
    }

    /**
     * Locks the journals that no server holds, and returns their calls. A call stays in its file until its slot is
     * freed.
     */
    public synchronized List<Leftover> adoptAbandoned() {
        List<Leftover> leftovers = new ArrayList<>();
        if (closed) {
            return leftovers;
        }
        repair();
        List<Path> candidates = candidates();
        abandonedSince.keySet().retainAll(candidates);
        for (Path path : candidates) {
            try {
                if (mayAdopt(path)) {
                    leftovers.addAll(adopt(path));
                }
            } catch (IOException e) {
                faults.warn("journal " + path, () -> "DialTap cannot recover the journal " + path + ": " + e);
            }
        }
        return leftovers;
    }

    /**
     * Moves a recovered job into the module's own file, if that has room. Otherwise each restart would leave one more
     * file for as long as its jobs run.
     */
    public JournalSlot moveHere(JournalSlot job) {
        JournalFile file = own;
        return file == null ? job : job.moveTo(file);
    }

    /** Deletes the adopted files that are empty by now. */
    public synchronized void deleteFinished() {
        for (JournalFile file : List.copyOf(adopted)) {
            if (file.isEmpty()) {
                adopted.remove(file);
                file.close();
            }
        }
    }

    /** Flushes the journal to the disk. */
    public void sync() {
        files().forEach(JournalFile::sync);
    }

    @Override
    public synchronized void close() {
        closed = true;
        files().forEach(JournalFile::close);
    }

    private Stream<JournalFile> files() {
        return Stream.concat(Stream.ofNullable(own), adopted.stream());
    }

    private void replaceOwnIfDeleted() {
        JournalFile file = own;
        if (file != null && Files.notExists(file.path())) {
            faults.log(
                    Level.WARNING,
                    "DialTap's journal " + file.path()
                            + " was deleted, so a kill would lose the calls and jobs in it. Later ones get a new file");
            adopted.add(file);
            own = null;
        }
    }

    private synchronized void createOwn() {
        if (own != null || bytes == 0) {
            return;
        }

        try {
            PrivateFiles.createFolder(folder.path());
            if (Files.getFileStore(folder.path()).getUsableSpace() < 2L * bytes) {
                throw new IOException("the disk has less than twice analytics.journalBytes free");
            }
            own = folder.create(
                    modulePrefix,
                    ENDING,
                    empty ->
                            new JournalFile(empty, BlockFile.create(empty.content(), bytes), withoutQuery, monitoring));
        } catch (IOException e) {
            if (!warnedOfNoFile) {
                warnedOfNoFile = true;
                faults.log(
                        Level.WARNING,
                        "DialTap has no journal in " + folder.path() + " (" + e
                                + "), so a kill would lose the entries that wait. Calls go on, and it tries again. analytics.journalDir names another folder");
            }
        }
    }

    private List<Path> candidates() {
        try {
            return folder.list(ENDING);
        } catch (IOException e) {
            // createOwn has already warned that the folder is unusable.
            return List.of();
        }
    }

    /** Whether to adopt the journal. Another module's gets a grace period after it is first found unlocked. */
    private synchronized boolean mayAdopt(Path path) throws IOException {
        if (folder.hasPrefix(path, modulePrefix) || folder.hasPrefix(path, JournalFolder.prefixFor(""))) {
            return true;
        }
        Instant now = monitoring.clock().instant();
        Instant since = abandonedSince.get(path);
        if (since != null) {
            return !now.isBefore(since.plus(OWNER_GRACE)) && abandonedSince.remove(path, since);
        }
        try (LockedFile free = LockedFile.tryOpen(path)) {
            if (free != null) {
                abandonedSince.put(path, now);
            }
        }
        return false;
    }

    private List<Leftover> adopt(Path path) throws IOException {
        LockedFile locked = LockedFile.tryOpen(path);
        if (locked == null) {
            return List.of();
        }
        JournalFile file = null;
        try {
            BlockFile.Contents contents = BlockFile.read(locked.content()).orElse(null);
            if (contents == null) {
                discard(locked);
                return List.of();
            }
            if (contents.torn()) {
                keepCopy(
                        locked,
                        "is torn, as after a power cut. Its " + contents.items().size()
                                + " whole records are recovered, and others are lost");
            }
            file = new JournalFile(locked, contents.file(), withoutQuery, monitoring);
            file.repair();
            List<Leftover> leftovers = file.leftovers(contents.items());
            adopted.add(file);
            return leftovers;
        } finally {
            if (file == null) {
                locked.close();
            }
        }
    }

    private void discard(LockedFile locked) throws IOException {
        // A file that could not be copied stays, since a later release may read it.
        if (locked.content().length() == 0
                || keepCopy(locked, "is damaged, or of a later release, and nothing in it is recovered")) {
            locked.delete();
        }
    }

    /** Copies a damaged journal aside, and returns whether that worked. */
    private boolean keepCopy(LockedFile locked, String problem) {
        String warning = "DialTap's journal " + locked.path() + " " + problem + ". ";
        try {
            Interrupts.outlast(() -> copyAside(locked));
            faults.log(Level.WARNING, warning + "A copy is set aside as " + aside());
            return true;
        } catch (IOException e) {
            faults.warn("journal " + locked.path(), () -> warning + "No copy could be set aside: " + e);
            return false;
        }
    }

    /** Reads through the open handle, since closing a second one would drop the POSIX lock. */
    private long copyAside(LockedFile locked) throws IOException {
        try (FileChannel copy = PrivateFiles.readAndWrite(aside())) {
            locked.content().seek(0);
            return new FileInputStream(locked.content().getFD()).transferTo(Channels.newOutputStream(copy.truncate(0)));
        }
    }

    /** The path for a damaged journal's copy. Each module reuses one, so a crash loop cannot fill the disk. */
    private Path aside() {
        return folder.resolve(modulePrefix + "last" + ENDING + ".damaged");
    }
}
