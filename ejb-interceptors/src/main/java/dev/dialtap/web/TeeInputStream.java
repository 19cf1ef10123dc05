package dev.dialtap.web;

import dev.dialtap.call.Call;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Passes a request's bytes to the application and to the call. */
final class TeeInputStream extends ServletInputStream {
    private final ServletInputStream original;
    private final Call call;
    private final @Nullable String encoding;
    private final byte[] single = new byte[1];
    private long unread;

    TeeInputStream(ServletInputStream original, Call call, long contentLength, @Nullable String encoding) {
        this.original = original;
        this.call = call;
        this.encoding = encoding;
        // A container that decodes the body delivers more bytes than were declared.
        unread = encoding == null ? contentLength : -1;
    }

    @Override
    public int read() throws IOException {
        return read(single, 0, 1) < 0 ? -1 : single[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count;
        try {
            count = original.read(bytes, offset, length);
        } catch (IOException e) {
            call.clientLeft();
            throw e;
        }
        if (count > 0) {
            call.requestBytes(bytes, offset, count, encoding);
            unread -= count;
        }
        // A JSON parser stops at the last brace, and never sees the end of the stream.
        if (count < 0 || (count > 0 && unread == 0)) {
            call.requestEnded();
        }
        return count;
    }

    @Override
    public int available() throws IOException {
        return original.available();
    }

    @Override
    public void close() throws IOException {
        original.close();
    }

    @Override
    public boolean isFinished() {
        return original.isFinished();
    }

    @Override
    public boolean isReady() {
        return original.isReady();
    }

    @Override
    public void setReadListener(ReadListener listener) {
        original.setReadListener(listener);
    }
}
