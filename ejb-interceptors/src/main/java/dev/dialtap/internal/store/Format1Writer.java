package dev.dialtap.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a stored record: the format version, then its values in a fixed order. Binary, since bodies are any bytes. */
public final class Format1Writer {
    static final int VERSION = 1;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream(256);

    public Format1Writer() {
        out.write(VERSION);
    }

    public Format1Writer flag(boolean value) {
        out.write(value ? 1 : 0);
        return this;
    }

    public Format1Writer number(long value) {
        out.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
        return this;
    }

    public Format1Writer time(Instant value) {
        return number(value.toEpochMilli());
    }

    public Format1Writer bytes(byte[] bytes, int length) {
        number(length);
        out.write(bytes, 0, length);
        return this;
    }

    public Format1Writer string(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        return bytes(bytes, bytes.length);
    }

    public <T> Format1Writer optional(@Nullable T value, BiConsumer<Format1Writer, T> write) {
        flag(value != null);
        if (value != null) {
            write.accept(this, value);
        }
        return this;
    }

    public Format1Writer optionalString(@Nullable String value) {
        return optional(value, Format1Writer::string);
    }

    public Format1Writer optionalNumber(@Nullable Long value) {
        return optional(value, Format1Writer::number);
    }

    public Format1Writer optionalDecimal(@Nullable BigDecimal value) {
        return optionalString(value == null ? null : value.toString());
    }

    public <T> Format1Writer list(List<T> values, BiConsumer<Format1Writer, T> write) {
        number(values.size());
        values.forEach(value -> write.accept(this, value));
        return this;
    }

    public StoredRecord finish() {
        return new StoredRecord(out.toByteArray());
    }
}
