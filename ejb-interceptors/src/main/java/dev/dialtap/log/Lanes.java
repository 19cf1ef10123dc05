package dev.dialtap.log;

import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.call.ByteSemaphore;
import dev.dialtap.settings.LogSettings;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meter;
import dev.dialtap.status.Meters;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** An application's destinations. Web modules that name the same file, or see the same sink, share its lane. */
public final class Lanes {
    private static final long ROLL_BYTES = 1L << 30;

    private final Executor executor;
    private final Meters meters;
    private final Faults faults;
    private final InstantSource clock;
    private final ByteSemaphore budget;
    private final Map<String, Lane> byName = new ConcurrentHashMap<>();

    public Lanes(Executor executor, Meters meters, Faults faults, InstantSource clock) {
        this.executor = executor;
        this.meters = meters;
        this.faults = faults;
        this.clock = clock;
        budget = new ByteSemaphore(meters.get(Meter.PENDING_BODY_BYTES));
    }

    /**
     * The log of one web module, with its sinks by name.
     *
     * @throws IllegalStateException if the log file cannot be written
     */
    public synchronized AnalyticsLog open(LogSettings settings, Map<String, AnalyticsSink> sinks) {
        Path path = settings.file();
        Lane file = byName.computeIfAbsent(
                path == null
                        ? "standard output"
                        : path.toAbsolutePath().normalize().toString(),
                name -> lane(name, new LineWriter(target(path)), LaneCounts.ofLogFile(meters)));
        List<Lane> beside = new ArrayList<>();
        sinks.forEach((name, sink) -> beside.add(byName.computeIfAbsent(
                "the sink " + name, label -> lane(label, destination(sink), LaneCounts.ofSink(meters, name)))));
        return new AnalyticsLog(settings, file, beside, budget, meters, faults);
    }

    /** The worst state of any destination: {@code ok}, {@code stalled} or {@code failing}. */
    public String state() {
        Lane.Health worst = byName.values().stream()
                .map(Lane::health)
                .max(Comparator.naturalOrder())
                .orElse(Lane.Health.OK);
        return worst.name().toLowerCase(Locale.ROOT);
    }

    /** Drains every lane side by side, and logs how many entries each had left at the time limit. */
    public void close(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        byName.values().forEach(Lane::beginClose);
        byName.values().forEach(lane -> lane.awaitClose(deadline));
    }

    private Lane lane(String name, Destination destination, LaneCounts counts) {
        return new Lane(name, destination, counts, executor, faults, clock);
    }

    private LineTarget target(@Nullable Path path) {
        if (path == null) {
            return new StandardOutput();
        }
        LogFile file = new LogFile(path, ROLL_BYTES, clock, faults);
        try {
            file.check();
        } catch (IOException e) {
            throw new IllegalStateException(
                    "analytics.logFile is " + path + ", which cannot be written (" + e
                            + "). Name a file in a folder that the server may write to, or - for standard output.",
                    e);
        }
        return file;
    }

    private static Destination destination(AnalyticsSink sink) {
        return (entries, delivered) -> {
            for (WaitingEntry entry : entries) {
                try {
                    sink.write(entry);
                } catch (IOException e) {
                    // The lane logs the message, and a sink's own may quote the entry.
                    throw new IOException(e.getClass().getName(), e);
                }
                delivered.run();
            }
        };
    }
}
