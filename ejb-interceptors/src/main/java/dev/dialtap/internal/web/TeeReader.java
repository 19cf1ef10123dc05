package dev.dialtap.internal.web;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/** Passes a request's characters to the application and to the call. */
final class TeeReader extends Reader {
    private final Reader original;
    private final RequestCapture.Source seen;
    private final Utf8Encoder relay;
    private final BufferedReader buffered = new BufferedReader(this);

    TeeReader(Reader original, RequestCapture.Source seen) {
        this.original = original;
        this.seen = seen;
        relay = new Utf8Encoder(seen);
    }

    Reader original() {
        return original;
    }

    BufferedReader buffered() {
        return buffered;
    }

    @Override
    public int read(char[] characters, int offset, int length) throws IOException {
        seen.reading();
        int count = original.read(characters, offset, length);
        if (count < 0) {
            seen.ended();
        } else {
            relay.write(characters, offset, count);
        }
        return count;
    }

    @Override
    public boolean ready() throws IOException {
        return original.ready();
    }

    @Override
    public void close() throws IOException {
        original.close();
    }
}
