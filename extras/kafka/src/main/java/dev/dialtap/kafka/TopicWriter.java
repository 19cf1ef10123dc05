package dev.dialtap.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.LogLine;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** Writes one log's lines to one partition, so that none arrives before the line ahead of it. Not thread-safe. */
final class TopicWriter {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    private static final String LOG_HEADER = "dialtap-log";

    private final KafkaSettings settings;
    private final Connection connection;
    // When the same lines are offered again after a failure, writing resumes at the first that was not acknowledged.
    private List<LogLine> lines = List.of();
    private int written;
    private boolean warnedOfSize;

    TopicWriter(KafkaSettings settings, Connection connection) {
        this.settings = settings;
        this.connection = connection;
    }

    void write(List<LogLine> offered) throws IOException {
        if (!offered.equals(lines)) {
            lines = offered;
            written = 0;
        }
        try {
            while (written < lines.size()) {
                int partition = partitionOf(lines.get(written));
                if (!writeRun(partition)) {
                    writeShrunk(lines.get(written), partition);
                    written++;
                }
            }
            lines = List.of();
        } catch (ExecutionException | RuntimeException e) {
            connection.reset();
            // Omit the cause, whose message may contain secrets.
            throw new IOException(settings + ": " + settings.secrets().describe(e));
        } catch (InterruptedException e) {
            connection.reset();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private int partitionOf(LogLine line) throws IOException {
        int count = connection.producer().partitionsFor(settings.topic()).size();
        int partition = settings.partition().orElse(Math.floorMod(line.logId().hashCode(), count));
        if (partition >= count) {
            throw new IOException(
                    "dialtap.kafka.partition is " + partition + ", but the last of " + settings + " is " + (count - 1));
        }
        return partition;
    }

    /**
     * Sends the remaining lines, up to the first that exceeds the batch size, and waits for them. Returns false if one
     * was rejected as too large, and {@code written} is then its index.
     */
    private boolean writeRun(int partition) throws ExecutionException, InterruptedException {
        Producer<byte[], byte[]> producer = connection.producer();
        Thread writer = Thread.currentThread();
        AtomicBoolean failed = new AtomicBoolean();
        AtomicBoolean aborted = new AtomicBoolean();
        // Closes the producer when the broker rejects a line. It would otherwise send later lines, out of order.
        Callback stopAtFailure = (metadata, failure) -> {
            if (failure != null) {
                failed.set(true);
                // A failure on the writing thread means the producer rejected the line itself, so keep it open for the
                // earlier lines.
                if (!writer.equals(Thread.currentThread()) && !aborted.getAndSet(true)) {
                    producer.close(Duration.ZERO);
                }
            }
        };
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        try {
            for (LogLine line : lines.subList(written, lines.size())) {
                // A line that may be too large ends the run, so that its rejection need not close the producer.
                boolean last = line.json().length > settings.batchBytes();
                sent.add(producer.send(record(line, line.json(), partition), last ? null : stopAtFailure));
                if (last || failed.get()) {
                    break;
                }
            }
        } catch (RuntimeException e) {
            if (!aborted.get()) {
                throw e;
            }
        }
        for (Future<RecordMetadata> result : sent) {
            if (isTooLarge(result)) {
                if (aborted.get()) {
                    connection.reset();
                }
                return false;
            }
            written++;
        }
        return true;
    }

    private void writeShrunk(LogLine line, int partition) throws IOException, ExecutionException, InterruptedException {
        byte[] json = line.jsonWithoutBodies();
        // The producer cannot ask for the topic's limit, so the line is halved until the broker takes it.
        while (isTooLarge(connection.producer().send(record(line, json, partition)))) {
            byte[] smaller = line.jsonWithin(json.length / 2);
            if (smaller.length >= json.length) {
                throw new IOException(settings + " does not take even the " + json.length + " bytes of the bare bill "
                        + Secrets.printable(line.key())
                        + ". Raise the topic's max.message.bytes or dialtap.kafka.max.request.size.");
            }
            json = smaller;
        }
        if (!warnedOfSize) {
            warnedOfSize = true;
            LOG.warning("DialTap ships lines that are too large for " + settings
                    + " without their bodies and, if need be, their largest members. The first has "
                    + line.json().length + " bytes.");
        }
    }

    private ProducerRecord<byte[], byte[]> record(LogLine line, byte[] json, int partition) {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(settings.topic(), partition, line.key().getBytes(UTF_8), json);
        record.headers().add(LOG_HEADER, line.logId().getBytes(UTF_8));
        return record;
    }

    /** Waits for the broker's answer, and throws for any failure other than the size. */
    private static boolean isTooLarge(Future<RecordMetadata> result) throws ExecutionException, InterruptedException {
        try {
            result.get();
            return false;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RecordTooLargeException
                    || e.getCause() instanceof RecordBatchTooLargeException) {
                return true;
            }
            throw e;
        }
    }
}
