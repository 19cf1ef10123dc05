package dev.dialtap.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.internal.log.file.RolledFile;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.privacy.capture.QueryValues;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.HeapGuard;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.settings.LogSettings;
import dev.dialtap.internal.settings.RetentionSettings;
import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnalyticsLogTest {
    private static final Duration LONG = Duration.ofSeconds(30);
    private static final long HEAP = 256 << 20;

    @RegisterExtension
    final LoggedMessages logged = new LoggedMessages();

    @TempDir
    Path folder;

    private final Metrics metrics = new Metrics();
    private final Queue<Runnable> heldTasks = new ConcurrentLinkedQueue<>();
    private final CountDownLatch sinkReleased = new CountDownLatch(1);
    private volatile Executor executor = task -> new Thread(task).start();
    private volatile Instant now = Instant.EPOCH;
    private final Logs application =
            new Logs(task -> executor.execute(task), new HeapGuard(HEAP, () -> 0), new Monitoring(metrics, () -> now));

    @AfterEach
    void close() {
        sinkReleased.countDown();
        application.close(LONG);
    }

    @Test
    void dropsBodiesBeforeEntriesAndCountsBoth() throws IOException {
        executor = heldTasks::add;
        AnalyticsLog log = open(25, 100, Map.of());
        append(log, 1000, "ten bytes!");

        assertThat(count(MetricId.PENDING_BODY_BYTES)).isEqualTo(30);
        assertThat(count(MetricId.WAITING)).isEqualTo(100);
        assertThat(file()).isEmptyFile();

        heldTasks.remove().run();
        assertThat(lines())
                .hasSize(100)
                .filteredOn(line -> line.contains("ten bytes!"))
                .hasSize(3);
        assertThat(lines().get(3)).contains("\"bodies_omitted\":\"budget\"", "\"atlas\"");
        assertThat(List.of(
                        count(MetricId.WRITTEN),
                        count(MetricId.DROPPED),
                        count(MetricId.WAITING),
                        count(MetricId.PENDING_BODY_BYTES)))
                .containsExactly(100L, 900L, 0L, 0L);
        assertThat(count(MetricId.BODIES_SKIPPED)).isEqualTo(97);
        assertThat(logged.all()).hasSize(2);

        append(log, 1, "bodies are back");
        heldTasks.remove().run();
        assertThat(lines().get(100)).contains("bodies are back");
    }

    @Test
    void withoutABudgetBodiesAreShedAndCountedAtAQuarterOfTheHeap() {
        executor = heldTasks::add;
        AnalyticsLog log = open(0, 1_000, Map.of());
        CallRecord megabyte = SampleEntries.of("c", "x".repeat(1 << 20));

        IntStream.range(0, 300).forEach(call -> log.append(megabyte, JournalSlot.NONE));

        assertThat(count(MetricId.PENDING_BODY_BYTES)).isEqualTo(HEAP / 4);
        assertThat(List.of(count(MetricId.WAITING), count(MetricId.BODIES_SKIPPED)))
                .containsExactly(300L, 236L);
    }

    @Test
    void masksTheQueryWheneverTheBudgetOrASinkOmitsBodies() throws IOException {
        executor = heldTasks::add;
        List<String> bare = new CopyOnWriteArrayList<>();
        AnalyticsLog log = open(1, 10, Map.of("bare", entry -> bare.add(entry.jsonWithoutBodies())));
        CallRecord entry = SampleEntries.of("c", "body").withUris(uri -> "/chat?alt=sse&question=private");

        log.append(entry, JournalSlot.NONE);
        log.append(entry, JournalSlot.NONE);
        application.close(LONG);

        assertThat(lines().get(0)).contains("question=private");
        assertThat(lines().get(1)).contains("\"budget\"", "/chat?alt=sse&question=***");
        assertThat(bare).hasSize(2).allMatch(line -> line.contains("/chat?alt=sse&question=***"));
    }

    @Test
    void anIdleWriterAcceptsAnEntryLargerThanTheBudget() throws IOException {
        append(open(5, 10, Map.of()), 1, "far more than five bytes");
        application.close(LONG);

        assertThat(lines()).singleElement().asString().contains("far more than five bytes");
    }

    @Test
    void aSecuredEntryTouchesNeitherBudgetMetric() {
        executor = heldTasks::add;
        AnalyticsLog log = open(1, 10, Map.of());
        append(log, 1, "full");
        log.append(SampleEntries.of("s", "").withBodies(Bodies.Omitted.SECURED), JournalSlot.NONE);

        assertThat(count(MetricId.PENDING_BODY_BYTES)).isEqualTo(4);
        assertThat(count(MetricId.BODIES_SKIPPED)).isZero();
    }

    @Test
    void aStalledSinkCostsTheFileNoEntry() {
        AnalyticsLog log = open(0, 5, Map.of("stalled", stalledSink()));
        for (int sent = 1; sent <= 8; sent++) {
            append(log, 1, "x");
            awaitCount(MetricId.WRITTEN, sent);
        }
        now = now.plusSeconds(6);

        assertThat(sinkCount("entries_dropped_total", "stalled")).isEqualTo(3);
        assertThat(application.state()).isEqualTo("stalled");
        sinkReleased.countDown();
        awaitCount(MetricId.PENDING_BODY_BYTES, 0);
    }

    @Test
    void aSinkCanStreamTheLineOrLeaveItsBodiesOut() throws IOException {
        ByteArrayOutputStream streamed = new ByteArrayOutputStream();
        List<String> bare = new CopyOnWriteArrayList<>();
        String body = "x".repeat(10_000);
        append(
                open(0, 10, Map.of("both", entry -> {
                    entry.writeTo(streamed);
                    bare.add(entry.jsonWithoutBodies());
                })),
                1,
                body);
        application.close(LONG);

        assertThat(streamed.toString(UTF_8)).contains(body).isEqualTo(lines().get(0));
        assertThat(bare).containsExactly(lines().get(0).replace(body, ""));
    }

    @Test
    void aThrowingSinkLosesOnlyThatEntryAndWarnsOnce() throws IOException {
        List<String> taken = new CopyOnWriteArrayList<>();
        AnalyticsSink sink = entry -> {
            if (entry.json().contains("poison")) {
                throw new AssertionError(entry.json());
            }
            taken.add(entry.json());
        };
        AnalyticsLog log = open(0, 10, Map.of("picky", sink));
        append(log, 3, "poison");
        append(log, 1, "good");
        application.close(LONG);

        assertThat(taken).containsExactly(lines().get(3));
        assertThat(List.of(
                        count(MetricId.FAULTS),
                        sinkCount("entries_dropped_total", "picky"),
                        count(MetricId.PENDING_BODY_BYTES)))
                .containsExactly(3L, 3L, 0L);
        assertThat(logged.all()).singleElement().asString().contains("picky").doesNotContain("poison");
    }

    @Test
    void aSinkThatIsDownGetsTheSameEntryAgain() {
        List<String> offered = new CopyOnWriteArrayList<>();
        AnalyticsSink sink = entry -> {
            offered.add(entry.json());
            if (offered.size() == 1) {
                throw new IOException(entry.json());
            }
        };
        append(open(0, 10, Map.of("flaky", sink)), 1, "prompt");
        application.close(LONG);

        assertThat(offered).hasSize(2).containsOnly(offered.get(0));
        assertThat(sinkCount("entries_written_total", "flaky")).isEqualTo(1);
        assertThat(logged.all()).hasSize(2).noneMatch(message -> message.contains("prompt"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSinkThatIsInterruptedGetsTheSameEntryAgain(boolean restoresFlag) {
        List<String> offered = new CopyOnWriteArrayList<>();
        AnalyticsSink sink = entry -> {
            offered.add(entry.json());
            if (offered.size() == 1) {
                if (restoresFlag) {
                    Thread.currentThread().interrupt();
                }
                throw new IllegalStateException(restoresFlag ? null : new InterruptedException());
            }
        };
        append(open(0, 10, Map.of("slow", sink)), 1, "prompt");
        application.close(LONG);

        assertThat(offered).hasSize(2).containsOnly(offered.get(0));
        assertThat(sinkCount("entries_written_total", "slow")).isOne();
        assertThat(logged.all()).isEmpty();
    }

    @Test
    void aStopDrainsTheQueueIfItsTaskNeverRan() throws IOException {
        executor = heldTasks::add;
        append(open(0, 100, Map.of()), 50, "x");
        application.close(LONG);
        heldTasks.remove().run();

        assertThat(lines()).hasSize(50);
    }

    @Test
    void entriesAreWrittenAfterTheExecutorRefusesTasks() {
        executor = task -> {
            throw new RejectedExecutionException();
        };
        append(open(0, 100, Map.of()), 3, "x");

        awaitCount(MetricId.WRITTEN, 3);
    }

    @Test
    void atTheDeadlineOneErrorGivesTheNumberLost() {
        append(open(0, 100, Map.of("stalled", stalledSink())), 7, "x");
        awaitCount(MetricId.WRITTEN, 7);
        application.close(Duration.ZERO);

        assertThat(logged.all())
                .singleElement()
                .asString()
                .startsWith("SEVERE: DialTap lost 7 entries that the sink stalled");
        assertThat(count(MetricId.PENDING_BODY_BYTES)).isZero();
    }

    @Test
    void modulesThatNameOneFileShareItsWriterAcrossThreads() throws IOException {
        List<AnalyticsLog> logs = List.of(open(0, 10_000, Map.of()), open(0, 10_000, Map.of()));
        IntStream.range(0, 4000)
                .parallel()
                .forEach(index ->
                        logs.get(index % 2).append(SampleEntries.of("c" + index, "x".repeat(index)), JournalSlot.NONE));
        application.close(LONG);

        assertThat(allLines()).hasSize(4000).doesNotHaveDuplicates().allMatch(line -> line.endsWith("}}"));
    }

    @Test
    void applicationsThatShareAFileDamageNoLineWhileItRolls() throws IOException {
        Logs other = new Logs(executor, HeapGuard.ofThisJvm(), new Monitoring(metrics, () -> now));
        List<AnalyticsLog> logs = List.of(
                open(0, 10_000, Map.of()),
                other.open(
                        settings(0, new LogSettings.PendingLimit(10_000, Long.MAX_VALUE)),
                        "shop",
                        uri -> uri,
                        Map.of()));
        List<CallRecord> entries = IntStream.range(0, 200)
                .mapToObj(index -> SampleEntries.of("c" + index, "x".repeat(index * 1500)))
                .toList();

        IntStream.range(0, entries.size())
                .forEach(index -> logs.get(index % 2).append(entries.get(index), JournalSlot.NONE));
        other.close(LONG);
        application.close(LONG);

        List<String> lines = allLines();
        assertThat(lines.size()).isEqualTo(entries.size());
        assertThat(Set.copyOf(lines)
                        .containsAll(entries.stream()
                                .map(entry -> EntryJson.of(entry, false))
                                .toList()))
                .isTrue();
        assertThat(RolledFile.list(file())).hasSizeGreaterThan(10);
    }

    @Test
    void billsDisplaceRejectedRequestsAndKeepTheirOrder() throws IOException {
        executor = heldTasks::add;
        AnalyticsLog log = open(0, 300, Map.of());

        for (int call = 0; call < 200; call++) {
            IntStream.range(0, 50).forEach(index -> log.append(SampleEntries.refused("/" + index), JournalSlot.NONE));
            log.append(SampleEntries.of("free", ""), JournalSlot.NONE);
            log.append(SampleEntries.paid("paid" + call), JournalSlot.NONE);
        }
        heldTasks.remove().run();

        assertThat(lines())
                .filteredOn(line -> line.contains("token_usage"))
                .containsExactlyElementsOf(IntStream.range(0, 200)
                        .mapToObj(call -> EntryJson.of(SampleEntries.paid("paid" + call), false))
                        .toList());
        assertThat(lines()).hasSize(300).noneMatch(line -> line.contains("401"));
        assertThat(count(MetricId.DROPPED)).isEqualTo(200 * 52 - 300);
    }

    @Test
    void billsAreQueuedWhileAStalledSinkHoldsRejectedRequests() {
        executor = heldTasks::add;
        AnalyticsLog log = open(0, 10, Map.of("stalled", stalledSink()));
        IntStream.range(0, 10).forEach(index -> log.append(SampleEntries.refused("/"), JournalSlot.NONE));
        heldTasks.forEach(task -> new Thread(task).start());
        await().pollInterval(Duration.ofMillis(2)).until(() -> {
            now = now.plusSeconds(6);
            return count(MetricId.WRITTEN) == 10 && application.state().equals("stalled");
        });

        IntStream.range(0, 10).forEach(index -> log.append(SampleEntries.paid("p"), JournalSlot.NONE));

        assertThat(sinkCount("entries_dropped_total", "stalled")).isZero();
    }

    @Test
    void limitsTheHeapOfWaitingEntriesApartFromTheirBodies() {
        executor = heldTasks::add;
        AnalyticsLog log = application.open(
                settings(0, new LogSettings.PendingLimit(50_000, 100_000)), "shop", uri -> uri, Map.of());

        IntStream.range(0, 1000)
                .forEach(index -> log.append(SampleEntries.refused("/" + "x".repeat(1000)), JournalSlot.NONE));

        assertThat(count(MetricId.PENDING_ENTRY_BYTES)).isBetween(100_000L, 105_000L);
        assertThat(count(MetricId.WAITING)).isLessThan(50);
        heldTasks.remove().run();
        assertThat(count(MetricId.PENDING_ENTRY_BYTES)).isZero();
    }

    @Test
    void anUnusablePathIsAClearErrorAtStartup() throws IOException {
        Files.createDirectory(file());

        assertThatThrownBy(() -> open(0, 1, Map.of()))
                .hasMessageContainingAll("analytics.logFile", file().toString(), "cannot be written");
    }

    private AnalyticsSink stalledSink() {
        return entry -> {
            try {
                sinkReleased.await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private AnalyticsLog open(long budget, int maxEntries, Map<String, AnalyticsSink> sinks) {
        return application.open(
                settings(budget, new LogSettings.PendingLimit(maxEntries, Long.MAX_VALUE)),
                "shop",
                QueryValues::keepHarmlessByDefault,
                sinks);
    }

    private LogSettings settings(long budget, LogSettings.PendingLimit pending) {
        RetentionSettings retention = new RetentionSettings(1 << 20, false, false, 0, null, null);
        return new LogSettings(
                file(),
                folder,
                new LogSettings.Writing(false, Duration.ZERO),
                new LogSettings.Queue(budget, pending, LONG),
                retention,
                new LogSettings.Journal(0, null));
    }

    private static void append(AnalyticsLog log, int count, String body) {
        IntStream.range(0, count).forEach(index -> log.append(SampleEntries.of("c" + index, body), JournalSlot.NONE));
    }

    private Path file() {
        return folder.resolve("a.log");
    }

    private List<String> lines() throws IOException {
        return Files.readAllLines(file());
    }

    private List<String> allLines() throws IOException {
        List<String> all = new ArrayList<>();
        for (RolledFile rolled : RolledFile.list(file())) {
            all.addAll(Files.readAllLines(rolled.path()));
        }
        all.addAll(lines());
        return all;
    }

    private long count(MetricId meter) {
        return metrics.get(meter).value();
    }

    private long sinkCount(String name, String sink) {
        return metrics.ofSink("dial_analytics_sink_" + name, "", sink).value();
    }

    private void awaitCount(MetricId meter, long expected) {
        await().pollInterval(Duration.ofMillis(2))
                .untilAsserted(() -> assertThat(count(meter)).isEqualTo(expected));
    }
}
