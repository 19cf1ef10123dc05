package dev.dialtap.internal.telemetry;

import java.util.Arrays;
import java.util.function.DoubleConsumer;

/**
 * The intervals between a stream's first few thousand events. They are buffered until the call ends, when its metric
 * labels are known. Thread-safe.
 */
public final class ChunkIntervals {
    private static final int MAX_KEPT = 4096;

    private float[] seconds = {};
    private int kept;
    private long events;
    private long lastNanos;

    /**
     * Notes the number of events so far. Events that arrived together split the time since the previous one equally.
     */
    public synchronized void reached(long count, long nanos) {
        if (count <= events) {
            return;
        }
        float each = events == 0 ? 0 : (nanos - lastNanos) / 1e9f / (float) (count - events);
        int end = (int) Math.min(MAX_KEPT, count - 1);
        if (end > seconds.length) {
            seconds = Arrays.copyOf(seconds, Math.min(MAX_KEPT, end * 2));
        }
        Arrays.fill(seconds, kept, end, each);
        kept = end;
        events = count;
        lastNanos = nanos;
    }

    public synchronized void forEach(DoubleConsumer interval) {
        for (int at = 0; at < kept; at++) {
            interval.accept(seconds[at]);
        }
    }
}
