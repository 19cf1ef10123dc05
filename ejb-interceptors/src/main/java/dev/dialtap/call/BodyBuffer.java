package dev.dialtap.call;

import dev.dialtap.wire.Text;
import java.util.Arrays;

/** The first bytes of a body, up to the cap. Not thread-safe. */
final class BodyBuffer {
    // A declared length is only a claim, so it reserves no more than this before the bytes come.
    private static final int MOST_ON_TRUST = 256 * 1024;
    private static final int SMALL = 16 * 1024;

    private final int cap;
    private final long declaredLength;
    private byte[] bytes = Text.EMPTY.bytes();
    private int length;
    private boolean cut;

    /** A declared length of -1 is unknown. */
    BodyBuffer(int cap, long declaredLength) {
        this.cap = cap;
        this.declaredLength = declaredLength;
    }

    /** The capacity that the buffer would have after taking that many more bytes. */
    int capacityFor(int more) {
        long needed = (long) length + more;
        if (needed <= bytes.length) {
            return bytes.length;
        }
        long grown = Math.max(needed, (long) bytes.length * (bytes.length < SMALL ? 4 : 2));
        if (declaredLength >= needed) {
            grown = Math.min(declaredLength, Math.max(grown, MOST_ON_TRUST));
        }
        return (int) Math.min(grown, cap);
    }

    void append(byte[] source, int offset, int count) {
        int capacity = capacityFor(count);
        if (capacity > bytes.length) {
            bytes = Arrays.copyOf(bytes, capacity);
        }
        int kept = Math.min(count, capacity - length);
        System.arraycopy(source, offset, bytes, length, kept);
        length += kept;
        cut |= kept < count;
    }

    int capacity() {
        return bytes.length;
    }

    /** Ends the buffer's use. The budget counts a waiting body by its length, so much spare room is let go. */
    Text toText(boolean moreWasLost) {
        byte[] held = bytes.length - length > length / 4 ? Arrays.copyOf(bytes, length) : bytes;
        return cut || (moreWasLost && length > 0) ? Text.cutAt(held, length) : new Text(held, length, false);
    }
}
