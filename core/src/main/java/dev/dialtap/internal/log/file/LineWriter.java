package dev.dialtap.internal.log.file;

import dev.dialtap.internal.log.journal.LogPosition;
import dev.dialtap.internal.log.line.LineBuffer;
import dev.dialtap.internal.log.queue.Destination;
import dev.dialtap.internal.log.queue.EntryRejectedException;
import dev.dialtap.internal.log.queue.WaitingEntry;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Writes entries as lines. When a write fails part-way, as on a full disk, the retry goes on from the byte where it
 * stopped, so a program that tails the file sees no line torn or doubled. Other servers may write the same target, so
 * the write lock is held during a batch, and while a line is unfinished.
 */
public final class LineWriter extends LineBuffer implements Destination {
    private static final int BYTES_PER_TURN = 48 * 1024;
    private static final Duration BATCH_DELAY = Duration.ofMillis(250);

    private final LineTarget target;
    private final WriteLock lock;
    private final InstantSource clock;

    // Positions within the current batch, in bytes.
    private final Deque<Long> lineEnds = new ArrayDeque<>();
    private long encoded;
    private long written;
    private long lastLineEnd;
    private long turnStart;

    public LineWriter(LineTarget target, WriteLock lock, InstantSource clock) {
        super(128 * 1024);
        this.clock = clock;
        this.target = target;
        this.lock = lock;
    }

    @Override
    public void deliver(List<WaitingEntry> entries, Runnable delivered) throws IOException {
        try {
            long fragment = written - lastLineEnd;
            lock.acquire();
            written = target.prepare(fragment) ? fragment : 0;
            encoded = 0;
            lastLineEnd = 0;
            turnStart = 0;
            size = 0;
            lineEnds.clear();
            LogPosition start = new LogPosition(Math.max(0, target.size() - written), clock.millis());
            entries.forEach(entry -> entry.journal().writingAt(start));
            // If shutdown has left these entries to the journal, recovery writes them, so skip them here. Check this
            // only after their positions are journaled, or recovery could miss the lines and repeat them.
            if (entries.stream().anyMatch(WaitingEntry::isLeftToJournal)) {
                release();
            } else {
                writeLines(entries, delivered);
            }
        } finally {
            if (written == lastLineEnd) {
                try (lock) {
                    target.commit();
                }
            }
        }
    }

    private void writeLines(List<WaitingEntry> entries, Runnable delivered) throws IOException {
        try {
            for (WaitingEntry entry : entries) {
                encode(entry);
                write('\n');
                lineEnds.add(encoded + size);
                yieldToCalls();
            }
            commit();
        } finally {
            while (!lineEnds.isEmpty() && lineEnds.peek() <= written) {
                lastLineEnd = lineEnds.remove();
                delivered.run();
            }
        }
    }

    private void commit() throws IOException {
        flush();
        try {
            target.commit();
        } catch (IOException e) {
            // NFS may report a full disk only now. The batch is written again, since a repeat is better than a gap.
            written = 0;
            throw e;
        }
    }

    /** Yields the CPU periodically, so that on busy cores a request's thread does not wait for the whole batch. */
    @SuppressWarnings("ThreadPriorityCheck")
    private void yieldToCalls() {
        if (encoded + size - turnStart >= BYTES_PER_TURN) {
            turnStart = encoded + size;
            Thread.yield();
        }
    }

    private void encode(WaitingEntry entry) throws IOException {
        long lineStart = encoded + size;
        try {
            entry.appendTo(this);
        } catch (Throwable e) {
            if (written < encoded) {
                // The target failed, not the entry.
                throw e;
            }
            abandonLine(lineStart);
            throw new EntryRejectedException(e);
        }
    }

    /** Writes the whole lines before a failed one, so that the queue drops only that one. */
    private void abandonLine(long lineStart) throws IOException {
        if (written > lineStart) {
            // A file is truncated on release. A pipe cannot be, so the partial line is ended for the next entry.
            encoded = written;
            size = 0;
            if (!target.holdsBackUnfinishedLines()) {
                write('\n');
            }
            flush();
        } else {
            size = (int) (lineStart - encoded);
            commit();
        }
    }

    @Override
    protected void pass(byte[] piece, int length) throws IOException {
        long start = encoded;
        encoded += length;
        while (written < encoded) {
            int offset = (int) (written - start);
            written += target.write(piece, offset, length - offset);
        }
    }

    /** Longer than a sink's delay, since each batch locks and opens the file. Waiting entries are journaled. */
    @Override
    public Duration batchDelay() {
        return BATCH_DELAY;
    }

    @Override
    public boolean isJournaled() {
        return true;
    }

    @Override
    public void release() throws IOException {
        long fragment = written - lastLineEnd;
        written = lastLineEnd;
        try (lock) {
            target.close(fragment);
        }
    }
}
