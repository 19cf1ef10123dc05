package dev.dialtap.internal.protocol.body;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The first bytes of a body, up to the cap. A body of known length goes into one array. Any other is kept in pieces and
 * joined once, so that a long stream is not copied again each time it grows. Not thread-safe.
 */
public final class BodyBuffer {
    // A declared length may be false. The buffer allocates at most this, or GROWTH_FACTOR times the bytes received.
    private static final int MAX_PREALLOCATED = 256 * 1024;
    private static final int GROWTH_FACTOR = 16;
    private static final int SMALLEST_PIECE = 2048;

    private final int cap;
    private final long declaredLength;
    private final List<byte[]> fullPieces = new ArrayList<>();
    private ByteBuffer piece = ByteBuffer.wrap(BodyText.EMPTY.bytes());
    private int capacity;
    private boolean cut;

    /** A declared length of -1 is unknown. */
    public BodyBuffer(int cap, long declaredLength) {
        this.cap = cap;
        this.declaredLength = declaredLength;
    }

    /** The capacity that the buffer would have after taking that many more bytes. */
    public int capacityFor(int more) {
        long needed = (long) length() + more;
        if (needed <= capacity) {
            return capacity;
        }
        long grown;
        if (needed <= declaredLength) {
            grown = Math.min(declaredLength, Math.max(MAX_PREALLOCATED, needed * GROWTH_FACTOR));
        } else {
            // The first write is often the whole body.
            grown = capacity == 0 ? needed : Math.max(needed, (long) capacity + Math.max(SMALLEST_PIECE, capacity / 8));
        }
        return (int) Math.min(grown, cap);
    }

    public void append(byte[] source, int offset, int count) {
        int grown = capacityFor(count);
        int kept = fill(source, offset, count);
        if (grown > capacity) {
            growTo(grown);
            kept += fill(source, offset + kept, count - kept);
        }
        cut |= kept < count;
    }

    public int capacity() {
        return capacity;
    }

    /**
     * The captured text. The buffer must not be used afterwards. Large spare capacity is freed, because the budget
     * counts only a queued body's length.
     */
    public BodyText toText(boolean moreWasLost) {
        int length = length();
        byte[] held = fullPieces.isEmpty() && piece.remaining() <= length / 4 ? piece.array() : joined();
        return cut || (moreWasLost && length > 0) ? BodyText.cutAt(held, length) : new BodyText(held, length, false);
    }

    private int length() {
        return capacity - piece.remaining();
    }

    private int fill(byte[] source, int offset, int count) {
        int fitting = Math.min(count, piece.remaining());
        piece.put(source, offset, fitting);
        return fitting;
    }

    private void growTo(int grown) {
        if (capacity == 0 || grown <= declaredLength) {
            piece = ByteBuffer.wrap(Arrays.copyOf(piece.array(), grown)).position(capacity);
        } else {
            fullPieces.add(piece.array());
            piece = ByteBuffer.allocate(grown - capacity);
        }
        capacity = grown;
    }

    private byte[] joined() {
        ByteBuffer whole = ByteBuffer.allocate(length());
        fullPieces.forEach(whole::put);
        return whole.put(piece.array(), 0, piece.position()).array();
    }
}
