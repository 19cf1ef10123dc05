package dev.dialtap.web;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;

/** Passes a response's characters to the call and to the client. */
final class TeeWriter extends Writer {
    private final PrintWriter original;
    private final Utf8Relay relay;

    private TeeWriter(PrintWriter original, ResponseBytes seen) {
        this.original = original;
        relay = new Utf8Relay(seen);
    }

    static PrintWriter around(PrintWriter original, ResponseBytes seen) {
        return new PrintWriter(new TeeWriter(original, seen)) {
            @Override
            public boolean checkError() {
                boolean broken = original.checkError();
                if (broken) {
                    seen.clientLeft();
                }
                return broken;
            }
        };
    }

    @Override
    public void write(char[] characters, int offset, int length) throws IOException {
        relay.write(characters, offset, length);
        original.write(characters, offset, length);
    }

    @Override
    public void flush() {
        original.flush();
    }

    @Override
    public void close() {
        original.close();
    }
}
