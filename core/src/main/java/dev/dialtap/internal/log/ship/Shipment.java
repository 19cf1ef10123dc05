package dev.dialtap.internal.log.ship;

import dev.dialtap.api.LogLine;
import dev.dialtap.api.LogShipper;
import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.RolledFile;
import dev.dialtap.internal.log.line.LoggedLine;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import dev.dialtap.internal.util.Background;
import dev.dialtap.internal.util.BackgroundTask;
import dev.dialtap.internal.util.Ids;
import dev.dialtap.internal.util.LockedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one shipper on one log. Of the servers that share the log, one at a time does so, and the others stand by. */
public final class Shipment {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    private static final Pattern NAME = Pattern.compile("[a-z0-9.-]{1,64}");
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int MAX_POLLS_SKIPPED = 150;
    private static final Duration MEASURE = Duration.ofSeconds(1);

    private final LogShipper shipper;
    private final String name;
    private final LogFolder folder;
    private final Redaction redaction;
    private final ShipperMetrics counts;
    private final FaultReporter faults;
    private final InstantSource clock;
    private final BackgroundTask shipping;
    // Lag is measured in a separate task, since the shipper may block for as long as its destination is down.
    private final BackgroundTask measuring;
    private volatile @Nullable LockedFile cursorLock;
    private volatile Sent sent = new Sent(Cursor.START, 0);
    private volatile Instant caughtUp;
    // The length of the last pause after a failure, in polls; 0 while shipping succeeds.
    private volatile int backoff;
    private volatile String logId = Ids.random(8);
    // Only the shipping task uses these.
    private @Nullable LogFollower follower;
    private List<LogLine> unsent = List.of();
    private @Nullable Cursor readAgainFrom;
    private Instant readAt;
    private int pollsToSkip;

    // Only the measuring task uses these.
    private long shownBytes;
    private long shownSeconds;

    private record Sent(Cursor cursor, long offset) {}

    /** Throws {@link IllegalStateException} if the shipper's name is invalid, or the log is not a regular file. */
    public Shipment(
            LogShipper shipper, LogFolder folder, Redaction redaction, Background background, Monitoring monitoring) {
        this.shipper = shipper;
        this.folder = folder;
        this.redaction = redaction;
        clock = monitoring.clock();
        name = shipper.name();
        if (!NAME.matcher(name).matches()) {
            throw new IllegalStateException(
                    "A LogShipper's name has 1 to 64 of a-z, 0-9, dot and dash, unlike \"" + name + "\"");
        }
        if (folder.file() == null) {
            throw new IllegalStateException(
                    "The shipper " + name
                            + " reads the log file, but analytics.logFile names standard output, a pipe or a device. Name a file.");
        }
        faults = monitoring.faults();
        counts = ShipperMetrics.of(monitoring.metrics(), name);
        readAt = clock.instant();
        caughtUp = readAt;
        shipping = background.task("shipping to " + name, this::shipAll);
        measuring = background.task("measuring the lag of " + name, this::measure);
    }

    /** Starts shipping. The cursor is locked at once if it is free, so that retention keeps the unsent files. */
    public void start() {
        try {
            holdCursor();
        } catch (IOException e) {
            failed(e.toString());
        }
        shipping.start(Duration.ZERO, POLL);
        measuring.start(MEASURE, MEASURE);
    }

    /** Sends the last lines if the destination is up and takes them in time. The next start sends the rest. */
    public void close(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        measuring.stop();
        boolean failing = backoff > 0;
        if (!failing) {
            // A plain thread, because a stopping server rejects tasks.
            Thread last = new Thread(shipping::runNow, "dialtap-last-shipment");
            last.setDaemon(true);
            last.start();
            try {
                TimeUnit.NANOSECONDS.timedJoin(last, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        shipping.stopAndAwait(Duration.ofNanos(failing ? 0 : deadline - System.nanoTime()));
        try (LockedFile held = cursorLock;
                LogFollower reader = follower) {
            cursorLock = null;
        } catch (IOException e) {
            faults.report("stopping the shipper " + name, e);
        }
    }

    /** Ships until the end of the log, or a failure. */
    void shipAll() {
        if (pollsToSkip > 0) {
            pollsToSkip--;
            return;
        }
        try {
            if (!holdCursor()) {
                caughtUp = clock.instant();
                return;
            }
            while (!shipping.isStopped() && shipBatch()) {}
        } catch (IOException e) {
            failed(String.valueOf(e.getMessage()));
        } catch (Throwable e) {
            // Log only the exception's class, since its message may quote a line.
            failed(e.getClass().getName());
        }
    }

    void measure() {
        long bytes = 0;
        Sent now = sent;
        try {
            if (cursorLock != null) {
                for (RolledFile file : RolledFile.list(folder.requireFile())) {
                    bytes += file.name().isAfter(now.cursor().sent()) ? Files.size(file.path()) : 0;
                }
                bytes += Files.size(folder.requireFile()) - now.offset();
            }
            shownBytes = show(counts.lagBytes(), shownBytes, Math.max(0, bytes));
        } catch (IOException e) {
            // A file was rolled or compressed just now, and the next measurement sees it.
        }
        long seconds = Duration.between(caughtUp, clock.instant()).toSeconds();
        shownSeconds = show(counts.lagSeconds(), shownSeconds, seconds);
    }

    /** Updates a gauge by the difference instead of setting it, since the logs of an EAR's modules share the gauge. */
    private static long show(Metric gauge, long before, long now) {
        gauge.add(now - before);
        return now;
    }

    /** Whether this server holds the cursor. It takes the cursor if no other server does. */
    private boolean holdCursor() throws IOException {
        if (cursorLock == null) {
            LockedFile lock = Cursor.tryLock(folder, name);
            if (lock == null) {
                return false;
            }
            try {
                resume();
            } catch (IOException e) {
                lock.close();
                throw e;
            }
            cursorLock = lock;
        }
        return true;
    }

    private void resume() throws IOException {
        sent = new Sent(Cursor.read(folder, name).orElse(Cursor.START), 0);
        save(sent.cursor());
        try {
            logId = Cursor.logId(folder, name, logId);
        } catch (IOException e) {
            cannotSave(e);
        }
    }

    /** Ships one batch. Returns false at the end of the log. */
    private boolean shipBatch() throws IOException {
        LogFollower from = follower != null
                ? follower
                : new LogFollower(
                        folder.requireFile(),
                        sent.cursor(),
                        () -> gap("a file of the log that is damaged, or went away before it was sent"));
        follower = from;
        if (unsent.isEmpty()) {
            readAt = clock.instant();
            read(from);
        }
        if (!unsent.isEmpty()) {
            shipper.ship(unsent);
            counts.sent().add(unsent.size());
            unsent = List.of();
        }
        if (!from.cursor().equals(sent.cursor())) {
            save(from.cursor());
        }
        sent = new Sent(from.cursor(), from.offset());
        if (backoff > 0) {
            backoff = 0;
            LOG.info("DialTap ships to " + name + " again");
        }
        if (from.isAtEnd()) {
            caughtUp = readAt;
        }
        return !from.isAtEnd();
    }

    private void read(LogFollower from) throws IOException {
        try {
            unsent = parse(from.next());
        } catch (Throwable e) {
            // The follower may have read past lines that were not shipped, so the next attempt starts from the cursor.
            follower = null;
            from.close();
            throw e;
        }
    }

    private List<LogLine> parse(List<byte[]> batch) throws IOException {
        List<LogLine> lines = new ArrayList<>();
        for (byte[] bytes : batch) {
            LoggedLine line = LoggedLine.parse(bytes).orElse(null);
            if (line != null) {
                lines.add(new ShippedLine(line, logId, redaction));
            } else if (hasZeroByte(bytes) && !sent.cursor().equals(readAgainFrom)) {
                // NFS shows zeros where another host's write has yet to arrive.
                readAgainFrom = sent.cursor();
                throw new IOException("a line of the log is not all there");
            }
        }
        for (int damaged = batch.size() - lines.size(); damaged > 0; damaged--) {
            gap("a line of the log that is not JSON");
        }
        return List.copyOf(lines);
    }

    private static boolean hasZeroByte(byte[] line) {
        return IntStream.range(0, line.length).anyMatch(at -> line[at] == 0);
    }

    /** If the cursor cannot be saved, shipping goes on, and a restart sends more lines twice. */
    private void save(Cursor cursor) {
        try {
            if (!shipping.isStopped()) {
                cursor.write(folder, name);
            }
        } catch (IOException e) {
            cannotSave(e);
        }
    }

    private void cannotSave(IOException cause) {
        faults.warn("cursor " + name, () -> "DialTap cannot save the cursor of the shipper " + name + ": " + cause);
    }

    private void gap(String what) {
        counts.gaps().add(1);
        faults.warn(what + name, () -> "DialTap's shipper " + name + " skips " + what);
    }

    private void failed(String cause) {
        if (shipping.isStopped() || Thread.currentThread().isInterrupted()) {
            // Liberty interrupts a stopping application's tasks. The last shipment must still be tried.
            return;
        }

        // Back off, so that a destination that fails at once, as for a wrong password, is not retried five times a
        // second.
        pollsToSkip = Math.min(MAX_POLLS_SKIPPED, Math.max(1, 2 * backoff));
        backoff = pollsToSkip;
        counts.failures().add(1);
        faults.warn(
                "ship " + name,
                () -> "DialTap cannot ship to " + name + "; the lines wait in the log and are retried: " + cause);
    }
}
