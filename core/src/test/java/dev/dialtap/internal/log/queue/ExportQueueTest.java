package dev.dialtap.internal.log.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.log.SampleEntries;
import dev.dialtap.internal.log.file.LineTarget;
import dev.dialtap.internal.log.file.LineWriter;
import dev.dialtap.internal.log.file.LogFile;
import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.Roller;
import dev.dialtap.internal.log.file.WriteLock;
import dev.dialtap.internal.log.journal.EndedCall;
import dev.dialtap.internal.log.journal.Journal;
import dev.dialtap.internal.log.journal.JournalFolder;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.ByteSemaphore;
import dev.dialtap.internal.protocol.body.HeapGuard;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.settings.LogSettings;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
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
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure with one entry costs no other entry. */
class ExportQueueTest {
    private static final CallRecord FIRST = SampleEntries.of("1", "first");
    private static final CallRecord SECOND = SampleEntries.of("2", "second");
    private static final CallRecord LAST = SampleEntries.of("3", "last");
    private static final LogSettings.PendingLimit ONE_ENTRY = new LogSettings.PendingLimit(1, Long.MAX_VALUE);

    @RegisterExtension
    final LoggedMessages logged = new LoggedMessages();

    private final Metrics metrics = new Metrics();
    private final FaultReporter faults = new FaultReporter(metrics, InstantSource.system());

    @TempDir
    Path lockFolder;

    private final ByteSemaphore budget =
            new ByteSemaphore(metrics.get(MetricId.PENDING_BODY_BYTES), HeapGuard.ofThisJvm());
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Pipe pipe = new Pipe();
    private Executor executor = tasks::add;
    private Instant now = Instant.EPOCH;

    @ParameterizedTest
    @ValueSource(ints = {1, 300_000})
    void anEntryThatCannotBeEncodedLeavesNoTraceInAFile(int length, @TempDir Path folder) throws IOException {
        Path file = folder.resolve("log");
        ExportQueue queue = queue(new LogFile(
                file,
                new Roller(TestSettings.log(file).retention(), InstantSource.fixed(Instant.EPOCH), faults, () -> {}),
                false));

        write(queue, FIRST, SECOND, failingAfter(length), LAST);

        assertThat(Files.readAllLines(file)).containsExactly(line(FIRST), line(SECOND), line(LAST));
        assertThat(List.of(count(MetricId.WRITTEN), count(MetricId.DROPPED), count(MetricId.FAULTS)))
                .containsExactly(3L, 1L, 1L);
    }

    @Test
    void aHalfWrittenEntryDoesNotSpoilTheNextLineOfAPipe() {
        write(queue(pipe), FIRST, failingAfter(300_000), LAST);

        assertThat(pipe.lines()).hasSize(3).startsWith(line(FIRST)).endsWith(line(LAST));
    }

    @Test
    void theQueueGoesOnWhenClosingItsTargetThrows() {
        pipe.onClose = () -> {
            throw new IllegalStateException();
        };

        write(queue(pipe), failingAfter(1), LAST);

        assertThat(pipe.lines()).containsExactly(line(LAST));
    }

    @Test
    void anErrorWhileTheTaskIsSubmittedReachesNoCallerAndTheTimerWritesTheEntry() {
        executor = task -> {
            throw new StackOverflowError();
        };
        ExportQueue queue = queue(pipe, () -> now);
        offer(queue, FIRST);
        executor = tasks::add;

        queue.revive();
        tasks.remove().run();

        assertThat(pipe.lines()).containsExactly(line(FIRST));
    }

    @Test
    void aTaskThatTheExecutorLosesShowsInTheHealthAndIsReplaced() {
        ExportQueue queue = queue(pipe, () -> now);
        offer(queue, FIRST);
        tasks.clear();
        queue.revive();
        assertThat(tasks).isEmpty();
        assertThat(queue.health()).isEqualTo(ExportQueue.Health.OK);

        now = now.plus(Duration.ofSeconds(6));
        assertThat(queue.health()).isEqualTo(ExportQueue.Health.STALLED);
        queue.revive();
        tasks.remove().run();

        assertThat(pipe.lines()).containsExactly(line(FIRST));
        now = now.plus(Duration.ofHours(1));
        assertThat(queue.health()).isEqualTo(ExportQueue.Health.OK);
    }

    @Test
    void anErrorOfTheTargetCostsNoEntry() {
        pipe.onPrepare = () -> {
            pipe.onPrepare = () -> {};
            throw new InternalError();
        };
        CallRecord bill = SampleEntries.paid("bill");

        write(queue(pipe), bill, LAST);

        assertThat(pipe.lines()).containsExactly(line(bill), line(LAST));
    }

    @Test
    void anEntryWhoseBodiesFailIsWrittenWithoutThem() {
        CallRecord bill = SampleEntries.paid("bill");

        write(
                queue(pipe),
                FIRST,
                bill.withBodies(new Bodies.Deferred(1, () -> {
                    throw new OutOfMemoryError();
                })),
                LAST);

        assertThat(pipe.lines()).containsExactly(line(FIRST), line(bill.withBodies(Bodies.Omitted.BUDGET)), line(LAST));
        assertThat(count(MetricId.DROPPED)).isZero();
    }

    /** As on a full disk, where only the preallocated journal has room. */
    @Test
    void aBillThatTheJournalHasIsKeptThoughTheQueueAndTheOverflowRefuseIt(@TempDir Path folder) {
        CallRecord bill = SampleEntries.paid("bill").withBodies(FIRST.bodies());
        ExportQueue queue = queue(pipe);
        try (Journal journal = journal(folder)) {
            queue.offer(journaled(SampleEntries.paid("first"), journal), ONE_ENTRY, false);
            assertThat(budget.tryAcquire(bill.bodies().size(), 0)).isTrue();
            long held = budget.held();
            queue.offer(journaled(bill, journal), ONE_ENTRY, false);
            queue.offer(journaled(LAST.withBodies(Bodies.EMPTY), journal), ONE_ENTRY, false);
            assertThat(budget.held()).isEqualTo(held - bill.bodies().size());

            tasks.remove().run();
        }

        assertThat(pipe.lines()).hasSize(2).endsWith(line(EndedCall.withoutContent(bill, uri -> uri)));
        assertThat(count(MetricId.DROPPED)).as("the entry without usage").isOne();
        assertThat(folder).isDirectoryNotContaining("glob:**.journal");
    }

    /** The slot's monitor stands in for a disk that hangs as the dropped entry leaves the journal. */
    @Test
    void aCallThatWaitsForTheJournalsDiskHoldsUpNoOtherCall(@TempDir Path folder) throws InterruptedException {
        ExportQueue queue = queue(pipe);
        try (Journal journal = journal(folder)) {
            WaitingEntry free = journaled(FIRST, journal);
            WaitingEntry bill = journaled(SampleEntries.paid("bill"), journal);
            queue.offer(free, ONE_ENTRY, false);
            Thread hung = new Thread(() -> queue.offer(bill, ONE_ENTRY, false));
            Thread other = new Thread(() -> offer(queue, LAST));
            synchronized (free.journal()) {
                hung.start();
                Eventually.until(() -> hung.getState() == Thread.State.BLOCKED);
                other.start();
                Eventually.until(() -> !other.isAlive());
            }
            hung.join();
        }

        assertThat(List.of(count(MetricId.WAITING), count(MetricId.DROPPED))).containsExactly(2L, 1L);
    }

    @Test
    void aFullBatchAndAStopEachEndThePauseBetweenBatches() {
        Destination pausingForAnHour = new Destination() {
            @Override
            public void deliver(List<WaitingEntry> entries, Runnable delivered) {
                entries.forEach(entry -> delivered.run());
            }

            @Override
            public Duration batchDelay() {
                return Duration.ofHours(1);
            }
        };
        ExportQueue queue = new ExportQueue(
                "a sink",
                pausingForAnHour,
                entry -> false,
                QueueMetrics.ofLogFile(metrics),
                tasks::add,
                new Monitoring(metrics, faults, () -> now));
        Runnable offerOne = () -> queue.offer(
                new WaitingEntry(FIRST, JournalSlot.NONE, new Redaction(false, uri -> uri), budget, 1),
                ExportQueue.NO_LIMIT,
                false);
        offerOne.run();
        Thread writer = new Thread(tasks.remove());
        writer.start();
        Eventually.until(() -> writer.getState() == Thread.State.TIMED_WAITING);

        IntStream.range(0, Destination.MAX_BATCH).forEach(entry -> offerOne.run());
        Eventually.until(() -> count(MetricId.WRITTEN) == 1 + Destination.MAX_BATCH
                && writer.getState() == Thread.State.TIMED_WAITING);
        offerOne.run();
        assertThat(count(MetricId.WAITING)).isOne();
        queue.beginClose();

        Eventually.until(() -> !writer.isAlive());
        assertThat(count(MetricId.WRITTEN)).isEqualTo(2 + Destination.MAX_BATCH);
    }

    private Journal journal(Path folder) {
        return new Journal(
                new JournalFolder(folder, "log"),
                "shop",
                65_536,
                uri -> uri,
                new Monitoring(metrics, faults, InstantSource.system()));
    }

    private WaitingEntry journaled(CallRecord entry, Journal journal) {
        JournalSlot slot = journal.newSlot();
        slot.ended(entry);
        return new WaitingEntry(entry, slot, new Redaction(false, uri -> uri), budget, 1);
    }

    private ExportQueue queue(LineTarget target) {
        return queue(target, InstantSource.system());
    }

    private ExportQueue queue(LineTarget target, InstantSource clock) {
        return new ExportQueue(
                "the log",
                new LineWriter(target, new WriteLock(LogFolder.of(lockFolder.resolve("log"))), InstantSource.system()),
                entry -> false,
                QueueMetrics.ofLogFile(metrics),
                task -> executor.execute(task),
                new Monitoring(metrics, faults, clock));
    }

    private void write(ExportQueue queue, CallRecord... batch) {
        offer(queue, batch);
        assertThat(tasks).as("tasks that drain the queue").hasSize(1);
        tasks.remove().run();
    }

    private void offer(ExportQueue queue, CallRecord... batch) {
        for (CallRecord entry : batch) {
            queue.offer(
                    new WaitingEntry(entry, JournalSlot.NONE, new Redaction(false, uri -> uri), budget, 1),
                    new LogSettings.PendingLimit(100, Long.MAX_VALUE),
                    false);
        }
    }

    /** Its timing is null, which the encoder meets after a chat id of that length. */
    private static CallRecord failingAfter(int length) {
        return SampleEntries.of("x".repeat(length), "").toBuilder()
                .response(new CallRecord.Response(200, Outcome.COMPLETED, null))
                .bodies(Bodies.EMPTY)
                .build();
    }

    private static String line(CallRecord entry) {
        return EntryJson.of(entry, false);
    }

    private long count(MetricId meter) {
        return metrics.get(meter).value();
    }

    /** A target that cannot take bytes back. */
    private static final class Pipe implements LineTarget {
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();
        Runnable onPrepare = () -> {};
        Runnable onClose = () -> {};

        List<String> lines() {
            return content.toString(UTF_8).lines().toList();
        }

        @Override
        public boolean prepare(long fragment) {
            onPrepare.run();
            return true;
        }

        @Override
        public int write(byte[] bytes, int offset, int length) {
            content.write(bytes, offset, length);
            return length;
        }

        @Override
        public void close(long fragment) {
            onClose.run();
        }
    }
}
