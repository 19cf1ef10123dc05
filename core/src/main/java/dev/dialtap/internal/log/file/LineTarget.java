package dev.dialtap.internal.log.file;

import java.io.IOException;

/** A file or stream that takes lines. */
public interface LineTarget {
    /**
     * Gets ready for a batch.
     *
     * @param fragment how many bytes of the batch's first line an earlier, failed attempt wrote
     * @return whether the target still ends with those bytes, so that the line can be resumed after them
     */
    boolean prepare(long fragment) throws IOException;

    /** The offset of the next byte; 0 for a target that cannot be read back. */
    default long size() {
        return 0;
    }

    /** Writes some of the bytes, and returns how many. */
    int write(byte[] bytes, int offset, int length) throws IOException;

    /**
     * Called after a batch, even a failed one, unless it left a partial line. It may be called twice. If this throws,
     * any line of the batch may be missing from the target.
     */
    default void commit() throws IOException {}

    /** Whether the target buffers each line until it is complete. */
    default boolean holdsBackUnfinishedLines() {
        return false;
    }

    /** Removes a partial line of that many bytes if it can, and closes the target. */
    void close(long fragment) throws IOException;
}
