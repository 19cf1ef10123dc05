package dev.dialtap.cli.read;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads a log line by line. Not thread-safe. */
public final class EntryReader {
    private static final int BUFFER = 1 << 17;

    private final LineBytes bytes;
    private final Members members;
    private final boolean withItems;

    /** Leaving the bills' items out saves time. */
    EntryReader(InputStream text, boolean withItems) {
        this(text, withItems, BUFFER);
    }

    EntryReader(InputStream text, boolean withItems, int bufferSize) {
        bytes = new LineBytes(text, bufferSize);
        members = new Members(bytes);
        this.withItems = withItems;
    }

    /** One line by itself, without its bill's items. Null if it is blank. */
    public static @Nullable Entry parse(byte[] line) throws IOException, DamagedLineException {
        return new EntryReader(new ByteArrayInputStream(line), false, Math.min(BUFFER, line.length + 1)).next();
    }

    /** Whether another line begins before that many bytes of the text. */
    boolean hasLineBefore(long position) throws IOException {
        return bytes.position() < position && bytes.peek() != LineBytes.END;
    }

    void skipLine() throws IOException {
        bytes.skipLine();
    }

    /** Null for a blank line. A damaged one is passed as well. */
    @Nullable
    Entry next() throws IOException, DamagedLineException {
        try {
            bytes.beginLine();
            Entry entry = isAtLineEnd() ? null : EntryParser.read(bytes, members, withItems);
            if (!isAtLineEnd()) {
                throw new DamagedLineException("it goes on after its entry");
            }
            bytes.skipLine();
            return entry;
        } catch (DamagedLineException e) {
            throw bytes.skipLine()
                    ? e
                    : new DamagedLineException(
                            e.getMessage() + ", and has no line end; a server may still be writing it");
        }
    }

    private boolean isAtLineEnd() throws IOException {
        return bytes.peek() == '\n' || bytes.peek() == LineBytes.END;
    }
}
