package dev.dialtap.internal.log.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.internal.log.SampleEntries;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.log.queue.WaitingEntry;
import dev.dialtap.internal.protocol.body.ByteSemaphore;
import dev.dialtap.internal.protocol.body.HeapGuard;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineWriterTest {
    @TempDir
    Path lockFolder;

    private final ByteSemaphore budget =
            new ByteSemaphore(new Metrics().get(MetricId.PENDING_BODY_BYTES), HeapGuard.ofThisJvm());

    @Test
    void whereverTheDiskFillsNoLineIsTornOrDoubled() throws IOException {
        List<CallRecord> entries =
                List.of(SampleEntries.of("1", "€\n"), SampleEntries.of("2", ""), SampleEntries.of("3", "z"));
        for (int room = 0; room < lines(entries).length(); room++) {
            assertThat(writeWithOneFailure(entries, room))
                    .as("full after %d bytes", room)
                    .isEqualTo(lines(entries));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 131_072, 300_000, 700_000})
    void aLineLongerThanTheBufferGoesOnWhereItStopped(int room) throws IOException {
        List<CallRecord> entries = List.of(
                SampleEntries.of("1", "long \"line\" ".repeat(30_000)), SampleEntries.of("2", "é".repeat(200_000)));

        assertThat(writeWithOneFailure(entries, room).equals(lines(entries))).isTrue();
    }

    @Test
    void aBatchWhoseFailureShowsOnlyAtTheCloseIsNotCountedAsWritten() throws IOException {
        Disk nfs = new Disk(Integer.MAX_VALUE);
        LineWriter writer =
                new LineWriter(nfs, new WriteLock(LogFolder.of(lockFolder.resolve("log"))), InstantSource.system());
        List<CallRecord> entries = List.of(SampleEntries.paid("1"), SampleEntries.paid("2"));
        Deque<WaitingEntry> waiting = waiting(entries);

        nfs.losesBatch = true;
        assertThatThrownBy(() -> writer.deliver(List.copyOf(waiting), waiting::remove))
                .hasMessage("quota");
        nfs.losesBatch = false;
        writer.deliver(List.copyOf(waiting), waiting::remove);

        assertThat(nfs.content.toString(UTF_8)).isEqualTo(lines(entries));
    }

    private Deque<WaitingEntry> waiting(List<CallRecord> entries) {
        Deque<WaitingEntry> waiting = new ArrayDeque<>();
        entries.forEach(entry ->
                waiting.add(new WaitingEntry(entry, JournalSlot.NONE, new Redaction(false, uri -> uri), budget, 1)));
        return waiting;
    }

    private String writeWithOneFailure(List<CallRecord> entries, int room) throws IOException {
        Disk disk = new Disk(room);
        LineWriter writer =
                new LineWriter(disk, new WriteLock(LogFolder.of(lockFolder.resolve("log"))), InstantSource.system());
        Deque<WaitingEntry> waiting = waiting(entries);

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> writer.deliver(List.copyOf(waiting), waiting::remove))
                    .hasMessage("full");
        }
        disk.room = Integer.MAX_VALUE;
        writer.deliver(List.copyOf(waiting), waiting::remove);

        assertThat(waiting).isEmpty();
        return disk.content.toString(UTF_8);
    }

    private static String lines(List<CallRecord> entries) {
        return entries.stream().map(entry -> EntryJson.of(entry, false) + "\n").collect(Collectors.joining());
    }

    private static final class Disk implements LineTarget {
        final ByteArrayOutputStream content = new ByteArrayOutputStream();
        int room;
        boolean losesBatch;

        Disk(int room) {
            this.room = room;
        }

        @Override
        public boolean prepare(long fragment) {
            return true;
        }

        @Override
        public int write(byte[] bytes, int offset, int length) throws IOException {
            int taken = Math.min(length, room - content.size());
            if (taken == 0) {
                throw new IOException("full");
            }
            content.write(bytes, offset, taken);
            return taken;
        }

        @Override
        public void commit() throws IOException {
            if (losesBatch) {
                content.reset();
                throw new IOException("quota");
            }
        }

        @Override
        public void close(long fragment) {}
    }
}
