package dev.dialtap.log;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Writes entries as lines. When a write fails part-way, as on a full disk, the retry goes on from the byte where it
 * stopped, so a program that tails the file sees no line torn or doubled.
 */
final class LineWriter extends LineBuffer implements Destination {
    private final LineTarget target;

    // Positions within the current batch, in bytes.
    private final Deque<Long> lineEnds = new ArrayDeque<>();
    private long encoded;
    private long written;
    private long lastLineEnd;

    LineWriter(LineTarget target) {
        super(128 * 1024);
        this.target = target;
    }

    @Override
    public void deliver(List<WaitingEntry> entries, Runnable delivered) throws IOException {
        long fragment = written - lastLineEnd;
        written = target.prepare(fragment) ? fragment : 0;
        encoded = 0;
        lastLineEnd = 0;
        size = 0;
        lineEnds.clear();
        try {
            for (WaitingEntry entry : entries) {
                entry.appendTo(this);
                write('\n');
                lineEnds.add(encoded + size);
            }
            flush();
        } finally {
            while (!lineEnds.isEmpty() && lineEnds.peek() <= written) {
                lastLineEnd = lineEnds.remove();
                delivered.run();
            }
        }
    }

    @Override
    void pass(byte[] piece, int length) throws IOException {
        long start = encoded;
        encoded += length;
        while (written < encoded) {
            int offset = (int) (written - start);
            written += target.write(piece, offset, length - offset);
        }
    }

    @Override
    public void release() throws IOException {
        long fragment = written - lastLineEnd;
        written = lastLineEnd;
        target.close(fragment);
    }
}
