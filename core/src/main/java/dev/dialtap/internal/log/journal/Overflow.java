package dev.dialtap.internal.log.journal;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import dev.dialtap.internal.util.LockedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;

/**
 * Billable entries that wait on the disk because the log's queue is full. They use no heap, and only disk space limits
 * them. Their file, {@code <hash of log>-<random>.overflow}, exists only while it has bills. If its server stops, any
 * other server that writes the same log takes the file over.
 */
public final class Overflow implements AutoCloseable {
    private static final String ENDING = ".overflow";

    private final JournalFolder folder;
    private final UnaryOperator<String> withoutQuery;
    private final Metrics metrics;
    private final FaultReporter faults;
    private final DiskGate gate = new DiskGate();

    // All changed only under the gate.
    private volatile @Nullable OpenFile own;
    private long ownBills;
    private boolean closed;

    private record OpenFile(LockedFile locked, OverflowFile bills) {}

    public Overflow(JournalFolder folder, UnaryOperator<String> withoutQuery, Monitoring monitoring) {
        this.folder = folder;
        this.withoutQuery = withoutQuery;
        metrics = monitoring.metrics();
        faults = monitoring.faults();
    }

    /** Stores the entry without its content, and counts it as waiting. False if the disk does not take it. */
    public boolean add(CallRecord entry) {
        try {
            byte[] payload = new EndedCall(EndedCall.withoutContent(entry, withoutQuery), null).encode();
            if (!gate.pass(() -> append(payload))) {
                return false;
            }
        } catch (IOException | RuntimeException e) {
            faults.warn("overflow failed", () -> "DialTap cannot keep waiting bills in " + folder.path() + ": " + e);
            return false;
        }
        faults.warn(
                "overflow",
                () -> "DialTap's log is behind, so bills wait in " + folder.path()
                        + ". They will be written without bodies, claims and headers");
        return true;
    }

    /** Passes the bills to the queue, oldest first, while it has room. One thread at a time may call this. */
    public void drain(BooleanSupplier hasRoom, Consumer<CallRecord> queue) {
        try {
            while (hasRoom.getAsBoolean() && drainOneOwn(queue)) {}
            if (hasRoom.getAsBoolean()) {
                folder.list(ENDING).forEach(path -> drainAbandoned(path, hasRoom, queue));
            }
        } catch (IOException e) {
            cannotRead(folder.path(), e);
        }
    }

    /** Flushes the bills to the disk. */
    public void sync() {
        OpenFile file = own;
        try {
            if (file != null) {
                file.locked().content().getFD().sync();
            }
        } catch (IOException e) {
            // Either the file was drained and closed meanwhile, or the disk fails, which the next add reports.
        }
    }

    /** The bills that are left stay on the disk for the next start. */
    @Override
    public void close() {
        try {
            long left = gate.pass(this::closeOwn);
            if (left > 0) {
                faults.log(
                        Level.WARNING, "DialTap leaves " + left + " bills in " + folder.path() + " for the next start");
            }
        } catch (IOException e) {
            faults.report("closing the file of waiting bills", e);
        }
    }

    private long closeOwn() throws IOException {
        closed = true;
        OpenFile file = own;
        long left = forgetOwn();
        if (file != null) {
            try (LockedFile locked = file.locked()) {
                if (file.bills().isEmpty()) {
                    locked.delete();
                }
            }
        }
        return left;
    }

    /** Forgets this server's file, and returns how many bills were left in it. */
    private long forgetOwn() {
        long left = ownBills;
        own = null;
        countOwn(-left);
        return left;
    }

    private void countOwn(long change) {
        ownBills += change;
        metrics.get(MetricId.WAITING).add(change);
    }

    private boolean append(byte[] payload) throws IOException {
        if (closed) {
            return false;
        }
        OpenFile file = own;
        if (file == null) {
            file = folder.create("", ENDING, empty -> new OpenFile(empty, OverflowFile.create(empty.content())));
            own = file;
        }
        file.bills().append(payload);
        countOwn(1);
        return true;
    }

    /** Passes the oldest bill of this server's file to the queue. Returns false if none is left. */
    private boolean drainOneOwn(Consumer<CallRecord> queue) throws IOException {
        byte[] payload = gate.pass(this::peekOwn).orElse(null);
        if (payload == null) {
            return false;
        }
        // Outside the gate, to avoid a deadlock: a closing queue calls add while it holds its own lock.
        queue.accept(decode(payload));
        return gate.pass(() -> {
            OpenFile file = own;
            if (file != null) {
                countOwn(-1);
                file.bills().remove(payload);
            }
            return file != null;
        });
    }

    private Optional<byte[]> peekOwn() throws IOException {
        OpenFile file = own;
        byte[] payload = file == null ? null : file.bills().peek();
        if (file != null && payload == null) {
            metrics.get(MetricId.DROPPED).add(forgetOwn());
            retire(file.locked(), file.bills());
        }
        return Optional.ofNullable(payload);
    }

    private void drainAbandoned(Path path, BooleanSupplier hasRoom, Consumer<CallRecord> queue) {
        try (LockedFile locked = LockedFile.tryOpen(path)) {
            if (locked == null) {
                return;
            }
            OverflowFile bills = OverflowFile.open(locked.content());
            while (hasRoom.getAsBoolean()) {
                byte[] payload = bills.peek();
                if (payload == null) {
                    retire(locked, bills);
                    return;
                }
                CallRecord entry = decode(payload);
                metrics.get(MetricId.CALLS).add(1);
                metrics.get(MetricId.RECOVERED).add(1);
                queue.accept(entry);
                bills.remove(payload);
            }
        } catch (IOException | RuntimeException e) {
            cannotRead(path, e);
        }
    }

    /** Deletes a file that is drained, or renames it if it ends in unreadable bytes. */
    private void retire(LockedFile locked, OverflowFile bills) throws IOException {
        Path path = locked.path();
        if (bills.isEmpty()) {
            locked.delete();
            return;
        }
        locked.close();
        Path aside = Files.move(path, path.resolveSibling(path.getFileName() + ".damaged"));
        faults.log(
                Level.SEVERE,
                "DialTap cannot read the last " + bills.bytesLeft() + " bytes of waiting bills in " + path
                        + ". The file is set aside as " + aside);
    }

    private static CallRecord decode(byte[] payload) {
        return Leftover.decodeEnded(payload).record();
    }

    private void cannotRead(Path path, Exception cause) {
        faults.warn("overflow " + path, () -> "DialTap cannot read the waiting bills in " + path + ": " + cause);
    }
}
