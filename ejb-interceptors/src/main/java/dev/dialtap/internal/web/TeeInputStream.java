package dev.dialtap.internal.web;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;

/** Passes a request's bytes to the application and to the call. */
final class TeeInputStream extends ServletInputStream {
    private final ServletInputStream original;
    private final RequestCapture.Source seen;
    private final byte[] single = new byte[1];
    private long unread;

    /** Takes the body's length in bytes, or -1 if it is unknown. */
    TeeInputStream(ServletInputStream original, RequestCapture.Source seen, long length) {
        this.original = original;
        this.seen = seen;
        unread = length;
    }

    ServletInputStream original() {
        return original;
    }

    @Override
    public int read() throws IOException {
        int value;
        seen.reading();
        try {
            value = original.read();
        } catch (IOException e) {
            seen.failed();
            throw e;
        }
        single[0] = (byte) value;
        pass(single, 0, value < 0 ? -1 : 1);
        return value;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count;
        seen.reading();
        try {
            count = original.read(bytes, offset, length);
        } catch (IOException e) {
            seen.failed();
            throw e;
        }
        pass(bytes, offset, count);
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

    private void pass(byte[] bytes, int offset, int count) {
        if (count > 0) {
            seen.write(bytes, offset, count);
            unread -= count;
        }
        // Also end at the declared length, because a JSON parser stops at the last brace and never reads to the end.
        if (count < 0 || (count > 0 && unread == 0)) {
            seen.ended();
        }
    }
}
