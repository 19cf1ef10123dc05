package dev.dialtap.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Format1Writer} wrote. Bytes after the known values are ignored, so a later release may append. */
public final class Format1Reader {
    private final ByteBuffer in;

    private Format1Reader(ByteBuffer in) {
        this.in = in;
    }

    public static <T> T read(StoredRecord record, Function<Format1Reader, T> values) {
        ByteBuffer in = ByteBuffer.wrap(record.array());
        try {
            int version = Byte.toUnsignedInt(in.get());
            if (version != Format1Writer.VERSION) {
                throw new UnreadableRecordException(
                        "its record has format " + version + ", and this release reads format " + Format1Writer.VERSION,
                        null);
            }
            return values.apply(new Format1Reader(in));
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw new UnreadableRecordException("its record is damaged", e);
        }
    }

    public boolean flag() {
        return in.get() != 0;
    }

    public long number() {
        return in.getLong();
    }

    public Instant time() {
        return Instant.ofEpochMilli(number());
    }

    public byte[] bytes() {
        byte[] bytes = new byte[length()];
        in.get(bytes);
        return bytes;
    }

    public String string() {
        return new String(bytes(), UTF_8);
    }

    public <T> @Nullable T optional(Function<Format1Reader, T> read) {
        return flag() ? read.apply(this) : null;
    }

    @Nullable
    public String optionalString() {
        return optional(Format1Reader::string);
    }

    @Nullable
    public Long optionalNumber() {
        return optional(Format1Reader::number);
    }

    @Nullable
    public BigDecimal optionalDecimal() {
        return flag() ? new BigDecimal(string()) : null;
    }

    public <T> List<T> list(Function<Format1Reader, T> read) {
        return Stream.generate(() -> read.apply(this)).limit(length()).toList();
    }

    /** Checked before anything of that size is allocated. */
    private int length() {
        long length = number();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) length;
    }
}
