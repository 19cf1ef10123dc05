package dev.dialtap.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a stored record: the format version, then its values in a fixed order. Binary, since bodies are any bytes. */
final class RecordWriter {
    static final int VERSION = 1;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream(256);

    RecordWriter() {
        out.write(VERSION);
    }

    RecordWriter flag(boolean value) {
        out.write(value ? 1 : 0);
        return this;
    }

    RecordWriter number(long value) {
        out.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
        return this;
    }

    RecordWriter time(Instant value) {
        return number(value.toEpochMilli());
    }

    RecordWriter bytes(byte[] bytes, int length) {
        number(length);
        out.write(bytes, 0, length);
        return this;
    }

    RecordWriter string(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        return bytes(bytes, bytes.length);
    }

    <T> RecordWriter optional(@Nullable T value, BiConsumer<RecordWriter, T> write) {
        flag(value != null);
        if (value != null) {
            write.accept(this, value);
        }
        return this;
    }

    RecordWriter optionalString(@Nullable String value) {
        return optional(value, RecordWriter::string);
    }

    RecordWriter optionalNumber(@Nullable Long value) {
        return optional(value, RecordWriter::number);
    }

    RecordWriter optionalDecimal(@Nullable BigDecimal value) {
        return optionalString(value == null ? null : value.toString());
    }

    <T> RecordWriter list(List<T> values, BiConsumer<RecordWriter, T> write) {
        number(values.size());
        values.forEach(value -> write.accept(this, value));
        return this;
    }

    Bytes finish() {
        return new Bytes(out.toByteArray());
    }
}
