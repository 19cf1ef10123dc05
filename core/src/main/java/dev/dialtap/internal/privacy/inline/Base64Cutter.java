package dev.dialtap.internal.privacy.inline;

import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.body.ByteSink;

/**
 * Once started, replaces each long run of base64 with {@code >>}. It is for malformed JSON, in which neither paths nor
 * quotes show reliably where a file is.
 */
final class Base64Cutter implements ByteSink {
    /**
     * The shortest run that is cut. A shorter one may be a credential, and cutting that makes a failed request lose its
     * bodies.
     */
    static final int SHORTEST_FILE = 4096;

    private static final byte[] BACKSLASH = {'\\'};

    private final ByteSink next;
    private final ByteBuilder run = new ByteBuilder();
    private boolean inEscape;
    private boolean on;

    Base64Cutter(ByteSink next) {
        this.next = next;
    }

    void start() {
        on = true;
    }

    void stop() {
        endRun();
        on = false;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (!on) {
            next.write(bytes, offset, length);
            return;
        }
        for (int at = offset; at < offset + length; at++) {
            // Backslashes belong to a run, because some encoders escape a slash, a plus or a line end.
            if (Candidate.isDigit(bytes[at]) || bytes[at] == '=' || bytes[at] == '\\') {
                inEscape = !inEscape && bytes[at] == '\\';
                run.add(bytes, at, run.length() < SHORTEST_FILE ? at + 1 : at);
            } else {
                endRun();
                next.write(bytes, at, 1);
            }
        }
    }

    private void endRun() {
        if (run.length() == SHORTEST_FILE) {
            next.write(Candidate.GAP, 0, Candidate.GAP.length);
            // Keep a trailing backslash, or masking would take the quote that it escapes for the string's end.
            next.write(BACKSLASH, 0, inEscape ? 1 : 0);
        } else if (run.length() > 0) {
            next.write(run.array(), 0, run.length());
        }
        run.clear();
        inEscape = false;
    }
}
