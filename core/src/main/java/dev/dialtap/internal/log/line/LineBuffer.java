package dev.dialtap.internal.log.line;

import java.io.IOException;
import java.io.OutputStream;

/** Buffers encoded bytes and passes them on in large pieces, so that a line of any length takes constant memory. */
public abstract class LineBuffer extends OutputStream {
    // Package-private, because TextEscaper's inner loop writes here directly.
    final byte[] bytes;
    protected int size;

    public LineBuffer(int capacity) {
        bytes = new byte[capacity];
    }

    /** Receives the first {@code length} bytes of {@code piece} when the buffer is flushed. */
    protected abstract void pass(byte[] piece, int length) throws IOException;

    @Override
    public final void write(int value) throws IOException {
        if (size == bytes.length) {
            flush();
        }
        bytes[size++] = (byte) value;
    }

    @Override
    public final void write(byte[] source, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (size == bytes.length) {
                flush();
            }
            int piece = Math.min(length - done, bytes.length - size);
            System.arraycopy(source, offset + done, bytes, size, piece);
            size += piece;
            done += piece;
        }
    }

    @Override
    public final void flush() throws IOException {
        int length = size;
        size = 0;
        pass(bytes, length);
    }
}
