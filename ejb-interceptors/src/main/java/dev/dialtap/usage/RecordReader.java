package dev.dialtap.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@link RecordWriter} wrote. Bytes after the known values are ignored, so a later release may append. */
final class RecordReader {
    private final ByteBuffer in;

    private RecordReader(ByteBuffer in) {
        this.in = in;
    }

    static <T> T read(Bytes record, Function<RecordReader, T> values) {
        ByteBuffer in = ByteBuffer.wrap(record.array());
        try {
            int version = Byte.toUnsignedInt(in.get());
            if (version != RecordWriter.VERSION) {
                throw new UnreadableRecordException(
                        "its record has format " + version + ", and this release reads format " + RecordWriter.VERSION,
                        null);
            }
            return values.apply(new RecordReader(in));
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw new UnreadableRecordException("its record is damaged", e);
        }
    }

    boolean flag() {
        return in.get() != 0;
    }

    long number() {
        return in.getLong();
    }

    Instant time() {
        return Instant.ofEpochMilli(number());
    }

    byte[] bytes() {
        byte[] bytes = new byte[length()];
        in.get(bytes);
        return bytes;
    }

    String string() {
        return new String(bytes(), UTF_8);
    }

    <T> @Nullable T optional(Function<RecordReader, T> read) {
        return flag() ? read.apply(this) : null;
    }

    @Nullable
    String optionalString() {
        return optional(RecordReader::string);
    }

    @Nullable
    Long optionalNumber() {
        return optional(RecordReader::number);
    }

    @Nullable
    BigDecimal optionalDecimal() {
        return flag() ? new BigDecimal(string()) : null;
    }

    <T> List<T> list(Function<RecordReader, T> read) {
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
