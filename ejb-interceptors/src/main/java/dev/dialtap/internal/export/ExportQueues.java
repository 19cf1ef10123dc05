package dev.dialtap.internal.export;

import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.internal.body.ByteSemaphore;
import dev.dialtap.internal.export.file.LineTarget;
import dev.dialtap.internal.export.file.LineWriter;
import dev.dialtap.internal.export.file.LogFile;
import dev.dialtap.internal.export.file.StandardOutput;
import dev.dialtap.internal.export.queue.Destination;
import dev.dialtap.internal.export.queue.ExportQueue;
import dev.dialtap.internal.export.queue.QueueMetrics;
import dev.dialtap.internal.export.sink.SinkDestination;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.settings.LogSettings;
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

/** An application's destinations. Web modules that name the same file, or see the same sink, share its queue. */
public final class ExportQueues {
    private static final long ROLL_BYTES = 1L << 30;

    private final Executor executor;
    private final Metrics metrics;
    private final FaultReporter faults;
    private final InstantSource clock;
    private final ByteSemaphore budget;
    private final Map<String, ExportQueue> byName = new ConcurrentHashMap<>();

    public ExportQueues(Executor executor, Metrics metrics, FaultReporter faults, InstantSource clock) {
        this.executor = executor;
        this.metrics = metrics;
        this.faults = faults;
        this.clock = clock;
        budget = new ByteSemaphore(metrics.get(MetricId.PENDING_BODY_BYTES));
    }

    /**
     * The log of one web module, with its sinks by name.
     *
     * @throws IllegalStateException if the log file cannot be written
     */
    public synchronized AnalyticsLog open(LogSettings settings, Map<String, AnalyticsSink> sinks) {
        Path path = settings.file();
        ExportQueue file = byName.computeIfAbsent(
                path == null
                        ? "standard output"
                        : path.toAbsolutePath().normalize().toString(),
                name -> queue(name, new LineWriter(target(path)), QueueMetrics.ofLogFile(metrics)));
        List<ExportQueue> beside = new ArrayList<>();
        sinks.forEach((name, sink) -> beside.add(byName.computeIfAbsent(
                "the sink " + name,
                label -> queue(label, new SinkDestination(sink), QueueMetrics.ofSink(metrics, name)))));
        return new AnalyticsLog(settings, file, beside, budget, metrics, faults);
    }

    /** The worst state of any destination: {@code ok}, {@code stalled} or {@code failing}. */
    public String state() {
        ExportQueue.Health worst = byName.values().stream()
                .map(ExportQueue::health)
                .max(Comparator.naturalOrder())
                .orElse(ExportQueue.Health.OK);
        return worst.name().toLowerCase(Locale.ROOT);
    }

    /** Drains every queue side by side, and logs how many entries each had left at the time limit. */
    public void close(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        byName.values().forEach(ExportQueue::beginClose);
        byName.values().forEach(queue -> queue.awaitClose(deadline));
    }

    private ExportQueue queue(String name, Destination destination, QueueMetrics counts) {
        return new ExportQueue(name, destination, counts, executor, faults, clock);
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
}
