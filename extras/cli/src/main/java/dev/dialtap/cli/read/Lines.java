package dev.dialtap.cli.read;

import dev.dialtap.internal.protocol.json.ByteSearch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Presents one line of a text at a time as a stream, so that a line of any size is read without being held. */
final class Lines extends InputStream {
    private final InputStream text;
    private final byte[] buffer;
    private long bytesBeforeBuffer;
    private int at;
    private int end;
    private int knownLineEnd = -1;

    Lines(InputStream text, int bufferSize) {
        this.text = text;
        buffer = new byte[bufferSize];
    }

    /** Whether another line begins within the first {@code limit} bytes of the text. */
    boolean hasLineBefore(long limit) throws IOException {
        return bytesBeforeBuffer + at < limit && fill();
    }

    /** Moves to the start of the next line. False if the current line has no line end. */
    boolean nextLine() throws IOException {
        if (fill() && buffer[at] != '\n') {
            transferTo(OutputStream.nullOutputStream());
        }
        boolean ended = fill();
        at += ended ? 1 : 0;
        return ended;
    }

    /** Reads up to the line end, which is LF or CRLF. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = 0;
        while (count == 0 && length > 0) {
            if (!fill() || buffer[at] == '\n') {
                return -1;
            }
            int stop = at + Math.min(length, lineEnd() - at);
            count = stop - at - (buffer[stop - 1] == '\r' ? 1 : 0);
            System.arraycopy(buffer, at, into, offset, count);
            at = stop;
        }
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    /** The line end in the buffer, or else the buffer's end. */
    private int lineEnd() {
        if (knownLineEnd < at) {
            knownLineEnd = ByteSearch.indexOf('\n', buffer, at, end);
        }
        return knownLineEnd;
    }

    /** Refills the buffer if it is empty. Returns false at the end of the text. */
    private boolean fill() throws IOException {
        if (at == end) {
            int count = text.read(buffer);
            bytesBeforeBuffer += end;
            at = 0;
            end = Math.max(0, count);
            knownLineEnd = -1;
        }
        return at < end;
    }
}
