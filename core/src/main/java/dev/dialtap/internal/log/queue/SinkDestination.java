package dev.dialtap.internal.log.queue;

import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.internal.util.Interrupts;
import java.io.IOException;
import java.util.List;

/** An application's sink, as a queue's destination. */
public record SinkDestination(AnalyticsSink sink) implements Destination {
    @Override
    public void deliver(List<WaitingEntry> entries, Runnable delivered) throws IOException {
        for (WaitingEntry entry : entries) {
            try {
                Interrupts.outlast(() -> {
                    sink.write(entry);
                    return entry;
                });
            } catch (IOException e) {
                // The queue logs the exception's message, and a sink's message may quote the entry.
                throw new IOException(e.getClass().getName(), e);
            } catch (Throwable e) { // Catch everything, so that one entry cannot block the queue.
                throw new EntryRejectedException(e);
            }
            delivered.run();
        }
    }
}
