package dev.dialtap.internal.log;

import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.internal.log.journal.Journal;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.log.queue.ExportQueue;
import dev.dialtap.internal.log.queue.QueueMetrics;
import dev.dialtap.internal.log.queue.SinkDestination;
import dev.dialtap.internal.protocol.body.ByteSemaphore;
import dev.dialtap.internal.protocol.body.HeapGuard;
import dev.dialtap.internal.settings.LogSettings;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * This package's entry point: an application's log files and sinks. Web modules that name the same file, or see the
 * same sink, share its queue.
 */
public final class Logs {
    private final Executor executor;
    private final Monitoring monitoring;
    private final ByteSemaphore bodyBytes;
    // A shared file uses the settings of the first module that names it.
    private final Map<String, SharedLog> files = new ConcurrentHashMap<>();
    private final Map<String, ExportQueue> sinkQueues = new ConcurrentHashMap<>();
    private final List<Journal> journals = new ArrayList<>();

    public Logs(Executor executor, HeapGuard heap, Monitoring monitoring) {
        this.executor = executor;
        this.monitoring = monitoring;
        bodyBytes = new ByteSemaphore(monitoring.metrics().get(MetricId.PENDING_BODY_BYTES), heap);
    }

    /**
     * Opens one web module's log and journal.
     *
     * @param module names the module's journal; empty outside a web module
     * @param withoutQuery masks a URI's query values, which may hold a prompt
     * @throws IllegalStateException if the log file cannot be written
     */
    public synchronized AnalyticsLog open(
            LogSettings settings, String module, UnaryOperator<String> withoutQuery, Map<String, AnalyticsSink> sinks) {
        Redaction redaction = new Redaction(settings.writing().omittedBodiesEmpty(), withoutQuery);
        SharedLog file = files.computeIfAbsent(
                SharedLog.nameOf(settings), name -> new SharedLog(settings, redaction, executor, monitoring));
        List<ExportQueue> queues = sinks.entrySet().stream()
                .map(sink -> sinkQueues.computeIfAbsent(sink.getKey(), name -> sinkQueue(name, sink.getValue())))
                .toList();
        Journal journal = new Journal(
                file.journalFolder(settings), module, settings.journal().bytes(), withoutQuery, monitoring);
        journals.add(journal);
        return new AnalyticsLog(
                file,
                queues,
                journal,
                new BodyBudget(bodyBytes, settings.queue().bodyBudgetBytes(), monitoring),
                settings.queue().pending(),
                redaction);
    }

    /** Restarts each queue's writer task if it was lost. Never blocks. */
    public void revive() {
        queues().forEach(ExportQueue::revive);
    }

    /** The worst state of any destination: {@code ok}, {@code stalled} or {@code failing}. */
    public String state() {
        return queues().map(ExportQueue::health)
                .max(Comparator.naturalOrder())
                .orElse(ExportQueue.Health.OK)
                .name()
                .toLowerCase(Locale.ROOT);
    }

    /** Drains all queues in parallel, and logs how many entries each had left at the time limit. */
    public synchronized void close(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        queues().forEach(ExportQueue::beginClose);
        queues().forEach(queue -> queue.awaitClose(deadline));
        files.values().forEach(file -> file.close(deadline));
        journals.forEach(Journal::close);
    }

    private Stream<ExportQueue> queues() {
        return Stream.concat(files.values().stream().map(SharedLog::queue), sinkQueues.values().stream());
    }

    private ExportQueue sinkQueue(String name, AnalyticsSink sink) {
        return new ExportQueue(
                "the sink " + name,
                new SinkDestination(sink),
                bill -> false,
                QueueMetrics.ofSink(monitoring.metrics(), name),
                executor,
                monitoring);
    }
}
