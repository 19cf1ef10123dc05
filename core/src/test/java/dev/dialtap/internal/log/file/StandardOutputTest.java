package dev.dialtap.internal.log.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.log.Logs;
import dev.dialtap.internal.log.SampleEntries;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.log.queue.WaitingEntry;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.ByteSemaphore;
import dev.dialtap.internal.protocol.body.HeapGuard;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.settings.LogSettings;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class StandardOutputTest {
    private final ConsoleLocks locks = new ConsoleLocks(new Object(), new Object());

    @TempDir
    Path lockFolder;

    private final ByteSemaphore budget =
            new ByteSemaphore(new Metrics().get(MetricId.PENDING_BODY_BYTES), HeapGuard.ofThisJvm());

    @RegisterExtension
    final LoggedMessages logged = new LoggedMessages();

    @Test
    void outsideLibertyItLocksSystemOutWithoutAWarning() {
        assertThat(ConsoleLocks.find()).isEqualTo(new ConsoleLocks(System.out, System.out));
        assertThat(logged.all()).isEmpty();
    }

    @Test
    void theConsoleCanWriteOnlyBetweenLinesOfAnySize() throws IOException {
        ByteArrayOutputStream pipe = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                assertThat(Thread.holdsLock(locks.service()) && Thread.holdsLock(locks.stream()))
                        .isTrue();
                super.write(bytes, offset, length);
            }
        };
        // This body filter prints while the previous line is still partly in the writer's buffer.
        List<CallRecord> entries = IntStream.of(1, 20_000, 131_072, 1_000_000, 5)
                .mapToObj(size -> SampleEntries.of("c", "x".repeat(size)))
                .toList();
        List<WaitingEntry> waiting = new ArrayList<>();
        for (CallRecord entry : entries) {
            Bodies printing = new Bodies.Deferred(1, () -> {
                assertThat(Thread.holdsLock(locks.service())).isFalse();
                pipe.write('\n');
                return entry.bodies();
            });
            waiting.add(new WaitingEntry(
                    entry.withBodies(printing), JournalSlot.NONE, new Redaction(false, uri -> uri), budget, 1));
        }

        new LineWriter(
                        new StandardOutput(pipe, locks),
                        new WriteLock(LogFolder.of(lockFolder.resolve("log"))),
                        InstantSource.system())
                .deliver(waiting, () -> {});

        List<String> lines =
                pipe.toString(UTF_8).lines().filter(line -> !line.isEmpty()).toList();
        assertThat(lines.equals(entries.stream()
                        .map(entry -> EntryJson.of(entry, false))
                        .toList()))
                .isTrue();
    }

    @Test
    void aWarningDoesNotWaitForAConsoleThatTheLogHasFilled() {
        Monitoring monitoring = new Monitoring(new Metrics(), InstantSource.system());
        Logs logs = new Logs(Runnable::run, HeapGuard.ofThisJvm(), monitoring);
        LogSettings settings = TestSettings.properties("analytics.logFile=-", "analytics.journalBytes=0")
                .read()
                .log();
        logs.open(settings, "shop", uri -> uri, Map.of());
        CompletableFuture<Boolean> pipeIsRead = new CompletableFuture<>();
        Logger logger = Logger.getLogger("dev.dialtap");
        logger.setFilter(message -> pipeIsRead.join());
        try {
            CompletableFuture<?> request = CompletableFuture.runAsync(() -> {
                monitoring.faults().warn("first", () -> "first");
                monitoring.faults().warn("second", () -> "second");
            });

            assertThat(request).succeedsWithin(Duration.ofSeconds(20));
        } finally {
            pipeIsRead.complete(true);
            logger.setFilter(null);
            logs.close(Duration.ZERO);
        }
        Eventually.holds(() -> assertThat(logged.all()).containsExactly("WARNING: first", "WARNING: second"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void devStdoutAndItsAliasesMeanStandardOutput() {
        assertThat(StandardOutput.isNamedBy(Path.of("/dev/stdout"))).isTrue();
        assertThat(StandardOutput.isNamedBy(Path.of("/var/log/stdout"))).isFalse();
    }
}
