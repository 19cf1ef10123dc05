package dev.dialtap.cli.read;

import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** One line that says how much has been read, drawn anew a few times a second. Thread-safe. */
public final class Progress implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final int WIDTH = 40;
    private static final long MEGABYTE = 1_000_000;

    private final @Nullable PrintWriter terminal;
    private final InstantSource clock;
    private long expected;
    private long done;
    private Instant nextDrawing;
    private boolean drawn;

    /** Without a terminal it shows nothing. */
    public Progress(@Nullable PrintWriter terminal, InstantSource clock) {
        this.terminal = terminal;
        this.clock = clock;
        nextDrawing = clock.instant().plus(INTERVAL);
    }

    public synchronized void expect(long bytes) {
        expected += bytes;
    }

    public synchronized void advance(long bytes) {
        done += bytes;
        if (terminal != null && !clock.instant().isBefore(nextDrawing)) {
            nextDrawing = clock.instant().plus(INTERVAL);
            String share = done > expected ? "" : " of " + expected / MEGABYTE + " (" + done * 100 / expected + "%)";
            draw(terminal, "Read " + done / MEGABYTE + " MB" + share);
            drawn = true;
        }
    }

    public InputStream counting(InputStream bytes) {
        return new ProxyInputStream(bytes) {
            @Override
            protected void afterRead(int count) {
                if (count > 0) {
                    advance(count);
                }
            }
        };
    }

    /** Clears the line, until the next pass over the log draws it again. */
    @Override
    public synchronized void close() {
        if (terminal != null && drawn) {
            draw(terminal, "");
            drawn = false;
        }
    }

    private static void draw(PrintWriter terminal, String text) {
        terminal.print("\r" + text + " ".repeat(Math.max(0, WIDTH - text.length())) + "\r");
        terminal.flush();
    }
}
