package dev.dialtap.cli.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines with each body replaced by its checksum, so that a line of any length takes little memory and little time to
 * parse. It judges no JSON: a line that it does not understand is passed on as it is.
 */
final class SlimLines {
    /** Far above the bounds of an entry's members. */
    static final int MAX_BYTES = 16 << 20;

    private static final byte[] ASSEMBLED = "\"assembled_response\"".getBytes(US_ASCII);
    private static final byte[] BODY = "\"body\"".getBytes(US_ASCII);
    private static final byte[] REQUEST = "\"request\"".getBytes(US_ASCII);
    private static final byte[] RESPONSE = "\"response\"".getBytes(US_ASCII);

    private final InputStream in;
    private final byte[] buffer;
    private final StringEndFinder strings = new StringEndFinder();
    private final CRC32C checksum = new CRC32C();
    private long passed;
    private int at;
    private int end;

    private byte[] line = new byte[4096];
    private int length;
    private @Nullable String damage;
    private boolean ended;

    SlimLines(InputStream in, int bufferSize) {
        this.in = in;
        buffer = new byte[bufferSize];
    }

    /** How many bytes the lines so far had. */
    long position() {
        return passed + at;
    }

    /** False at the end of the text. */
    boolean next() throws IOException {
        length = 0;
        damage = null;
        ended = false;
        if (!fill()) {
            return false;
        }
        int depth = 0;
        boolean hasBody = false;
        while (!ended && damage == null && fill()) {
            byte next = buffer[at++];
            if (next == '"') {
                readString(depth == 1 ? follows(ASSEMBLED) : depth == 2 && hasBody && follows(BODY));
                continue;
            }
            if (next == '{' && ++depth == 2) {
                hasBody = follows(REQUEST) || follows(RESPONSE);
            } else if (next == '}') {
                depth--;
            }
            ended = next == '\n';
            if (next == 0) {
                damage = "it holds a zero byte";
            } else if (hasRoom(1)) {
                line[length++] = next;
            }
        }
        if (damage != null && !ended) {
            skipLine();
        }
        return true;
    }

    /** Passes the rest of a line. */
    void skipLine() throws IOException {
        while (!ended && fill()) {
            ended = buffer[at++] == '\n';
        }
    }

    /** Null unless the line is known to be damaged. */
    @Nullable
    String damage() {
        return damage;
    }

    /** Whether the line has a line end. */
    boolean isEnded() {
        return ended;
    }

    /** Whether it has nothing but spaces and a byte order mark. */
    boolean isBlank() {
        boolean marked = length >= 3 && line[0] == (byte) 0xef && line[1] == (byte) 0xbb && line[2] == (byte) 0xbf;
        return damage == null && skipSpaceBack(length) == (marked ? 3 : 0);
    }

    byte[] copy() {
        return Arrays.copyOf(line, length);
    }

    private void readString(boolean isBody) throws IOException {
        appendQuote();
        checksum.reset();
        while (fill()) {
            int stop = strings.find(buffer, at, end);
            if (isBody) {
                checksum.update(buffer, at, stop - at);
            } else {
                append(buffer, at, stop - at);
            }
            at = stop;
            if (stop < end) {
                break;
            }
        }
        if (at == end || buffer[at] != '"') {
            damage = "it breaks off inside a text";
            return;
        }
        at++;
        if (isBody) {
            byte[] digits = Long.toHexString(checksum.getValue()).getBytes(US_ASCII);
            append(digits, 0, digits.length);
        }
        appendQuote();
    }

    /** Whether the value that begins here has that name. */
    private boolean follows(byte[] name) {
        int colon = skipSpaceBack(length) - 1;
        if (colon < 0 || line[colon] != ':') {
            return false;
        }
        int nameEnd = skipSpaceBack(colon);
        return nameEnd >= name.length && Arrays.equals(line, nameEnd - name.length, nameEnd, name, 0, name.length);
    }

    private int skipSpaceBack(int from) {
        int index = from;
        while (index > 0 && line[index - 1] >= 0 && line[index - 1] <= ' ') {
            index--;
        }
        return index;
    }

    private void appendQuote() {
        if (hasRoom(1)) {
            line[length++] = '"';
        }
    }

    private void append(byte[] bytes, int from, int count) {
        if (hasRoom(count)) {
            System.arraycopy(bytes, from, line, length, count);
            length += count;
        }
    }

    private boolean hasRoom(int count) {
        return length + count <= line.length || grow(length + count);
    }

    private boolean grow(int needed) {
        if (needed > MAX_BYTES) {
            damage = "it has more than " + (MAX_BYTES >> 20) + " MiB apart from its bodies";
            return false;
        }
        line = Arrays.copyOf(line, Math.min(MAX_BYTES, 2 * needed));
        return true;
    }

    /** False at the end of the text. */
    private boolean fill() throws IOException {
        return at < end || refill();
    }

    private boolean refill() throws IOException {
        passed += end;
        at = 0;
        end = 0;
        end = Math.max(0, in.read(buffer));
        return end > 0;
    }
}
