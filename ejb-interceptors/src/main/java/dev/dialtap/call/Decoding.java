package dev.dialtap.call;

import dev.dialtap.wire.ByteSink;
import dev.dialtap.wire.Inflation;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Undoes a body's content encoding, so that what is read and logged is its text. Not thread-safe. */
final class Decoding implements ByteSink {
    private static final byte GZIP_MAGIC = 0x1F;
    private static final int ZLIB_DEFLATE_METHOD = 8;

    private final ByteSink next;
    private final @Nullable Inflation inflation;
    private final boolean unreadable;

    /** The first byte has the last word, because a container may have decoded the body and left the header. */
    Decoding(@Nullable String contentEncoding, byte firstByte, ByteSink next) {
        this.next = next;
        String encoding = contentEncoding == null ? "" : contentEncoding.strip().toLowerCase(Locale.ROOT);
        boolean deflated = (encoding.endsWith("gzip") && firstByte == GZIP_MAGIC)
                || (encoding.equals("deflate") && (firstByte & 0x0F) == ZLIB_DEFLATE_METHOD);
        inflation = deflated ? new Inflation(next) : null;
        unreadable = encoding.equals("br") || encoding.equals("zstd");
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (inflation != null) {
            inflation.write(bytes, offset, length);
        } else if (!unreadable) {
            next.write(bytes, offset, length);
        }
    }

    /** Whether the client got bytes that could not be decoded here. */
    boolean lostBytes() {
        return inflation != null && inflation.gaveUp();
    }

    void close() {
        if (inflation != null) {
            inflation.close();
        }
    }
}
