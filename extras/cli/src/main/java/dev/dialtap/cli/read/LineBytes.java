package dev.dialtap.cli.read;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;

/**
 * The tokens of one line after another. Only a token that is wanted is ever held whole, so a body of any size passes
 * through the buffer. Nothing but {@link #skipLine} passes a line end.
 */
final class LineBytes {
    /** What {@link #peek} gives at the end of the text. */
    static final int END = -1;

    /** Far above the bounds of an entry's members. */
    private static final int MAX_TOKEN_BYTES = 16 << 20;

    private static final int NONE = -1;
    private static final int[] BYTE_ORDER_MARK = {0xef, 0xbb, 0xbf};

    private final InputStream in;
    private final StringEndFinder strings = new StringEndFinder();
    private final CRC32C checksum = new CRC32C();
    private byte[] buffer;
    private long passed;
    private int at;
    private int end;
    private int held = NONE;
    private int tokenStart;
    private int tokenEnd;
    private int unsummed;

    LineBytes(InputStream in, int bufferSize) {
        this.in = in;
        buffer = new byte[bufferSize];
    }

    long position() {
        return passed + at;
    }

    /** The next byte that is no space, which stays unread. */
    int peek() throws IOException {
        return at < end && buffer[at] > ' ' ? buffer[at] : peekPastSpaces();
    }

    private int peekPastSpaces() throws IOException {
        for (; at < end || refill(); at++) {
            if (buffer[at] != ' ' && buffer[at] != '\t' && buffer[at] != '\r') {
                return Byte.toUnsignedInt(buffer[at]);
            }
        }
        return END;
    }

    /** Reads the next byte if it is that one. */
    boolean take(int wanted) throws IOException {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    /** Passes a byte order mark, which any line has where files were joined, and begins the checksum. */
    void beginLine() throws IOException {
        for (int part : BYTE_ORDER_MARK) {
            take(part);
        }
        peek();
        checksum.reset();
        unsummed = at;
    }

    /** Of the line so far. */
    long checksum() {
        checksum.update(buffer, unsummed, at - unsummed);
        unsummed = at;
        return checksum.getValue();
    }

    /** Passes the rest of the line. False if it has no line end. */
    boolean skipLine() throws IOException {
        held = NONE;
        while (at < end || refill()) {
            if (buffer[at++] == '\n') {
                return true;
            }
        }
        return false;
    }

    /** Passes a string whose opening quote has been read. If it is wanted, it becomes the token, without its quotes. */
    void readString(boolean wanted) throws IOException, DamagedLineException {
        held = wanted ? at : NONE;
        at = strings.find(buffer, at, end);
        if (at == end) {
            readRestOfString();
        }
        if (at == end || buffer[at] != '"') {
            throw new DamagedLineException("it breaks off inside a text");
        }
        endToken(wanted);
        at++;
    }

    private void readRestOfString() throws IOException {
        while (at == end && refill()) {
            at = strings.find(buffer, at, end);
        }
    }

    /** Makes a number or a literal the token. */
    void readWord() throws IOException, DamagedLineException {
        held = at;
        while ((at < end || refill()) && buffer[at] > '"' && buffer[at] != ',' && (buffer[at] | ' ') != '}') {
            at++;
        }
        endToken(true);
    }

    /** Holds the token until the next call. */
    byte[] buffer() {
        return buffer;
    }

    int tokenStart() {
        return tokenStart;
    }

    int tokenEnd() {
        return tokenEnd;
    }

    private void endToken(boolean wanted) throws DamagedLineException {
        if (wanted && held == NONE) {
            throw new DamagedLineException(
                    "a member that is no body has more than " + (MAX_TOKEN_BYTES >> 20) + " MiB");
        }
        tokenStart = held;
        tokenEnd = at;
        held = NONE;
    }

    /** False at the end of the text. */
    private boolean refill() throws IOException {
        checksum();
        if (held != NONE && end - held >= MAX_TOKEN_BYTES) {
            held = NONE;
        }
        int kept = held == NONE ? 0 : end - held;
        byte[] next = kept == buffer.length ? new byte[2 * kept] : buffer;
        System.arraycopy(buffer, end - kept, next, 0, kept);
        buffer = next;
        passed += end - kept;
        held = held == NONE ? NONE : 0;
        at = kept;
        unsummed = kept;
        end = kept;
        end += Math.max(0, in.read(buffer, kept, buffer.length - kept));
        return at < end;
    }
}
