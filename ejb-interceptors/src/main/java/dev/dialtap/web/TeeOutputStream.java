package dev.dialtap.web;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.util.Objects;

/** Passes a response's bytes to the call and then to the client, so that the bytes of a write that fails still count. */
final class TeeOutputStream extends ServletOutputStream {
    private final ServletOutputStream original;
    private final ResponseBytes seen;

    TeeOutputStream(ServletOutputStream original, ResponseBytes seen) {
        this.original = original;
        this.seen = seen;
    }

    @Override
    public void write(int value) throws IOException {
        seen.write(value);
        try {
            original.write(value);
        } catch (IOException e) {
            throw clientLeft(e);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        seen.write(bytes, offset, length);
        try {
            original.write(bytes, offset, length);
        } catch (IOException e) {
            throw clientLeft(e);
        }
    }

    @Override
    public void flush() throws IOException {
        seen.settle();
        try {
            original.flush();
        } catch (IOException e) {
            throw clientLeft(e);
        }
    }

    @Override
    public void close() throws IOException {
        seen.settle();
        try {
            original.close();
        } catch (IOException e) {
            throw clientLeft(e);
        }
    }

    @Override
    public boolean isReady() {
        return original.isReady();
    }

    @Override
    public void setWriteListener(WriteListener listener) {
        original.setWriteListener(listener);
    }

    private IOException clientLeft(IOException sign) {
        seen.clientLeft();
        return sign;
    }
}
