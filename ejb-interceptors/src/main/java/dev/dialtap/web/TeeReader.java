package dev.dialtap.web;

import dev.dialtap.call.Call;
import java.io.IOException;
import java.io.Reader;

/** Passes a request's characters to the application and to the call. */
final class TeeReader extends Reader {
    private final Reader original;
    private final Call call;
    private final Utf8Relay relay;

    TeeReader(Reader original, Call call) {
        this.original = original;
        this.call = call;
        relay = new Utf8Relay((bytes, offset, length) -> call.requestBytes(bytes, offset, length, null));
    }

    @Override
    public int read(char[] characters, int offset, int length) throws IOException {
        int count = original.read(characters, offset, length);
        if (count < 0) {
            call.requestEnded();
        } else {
            relay.write(characters, offset, count);
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        original.close();
    }
}
