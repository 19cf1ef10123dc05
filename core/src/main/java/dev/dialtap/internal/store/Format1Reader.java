package dev.dialtap.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Migrates a format 1 record, whose values have a fixed order and no names. Each step that takes a name reads the next
 * value and writes it as that member of the format 2 object.
 */
public final class Format1Reader {
    private final ByteBuffer in;
    private final JsonGenerator out;

    /** Copies a part of a record from format 1 to format 2. */
    public interface Part {
        void copy() throws IOException;
    }

    Format1Reader(ByteBuffer in, JsonGenerator out) {
        this.in = in;
        this.out = out;
    }

    public void string(String name) throws IOException {
        put(name, nextString());
    }

    public void optionalString(String name) throws IOException {
        optional(() -> string(name));
    }

    public void number(String name) throws IOException {
        out.writeNumberField(name, in.getLong());
    }

    public void flag(String name) throws IOException {
        out.writeBooleanField(name, nextFlag());
    }

    public void time(String name) throws IOException {
        put(name, Instant.ofEpochMilli(in.getLong()).toString());
    }

    public void duration(String name) throws IOException {
        put(name, Duration.ofMillis(in.getLong()).toString());
    }

    public void body(String name) throws IOException {
        out.writeArrayFieldStart(name);
        out.writeString(new String(nextBytes(), ISO_8859_1));
        out.writeBoolean(nextFlag());
        out.writeEndArray();
    }

    public void strings(String name) throws IOException {
        list(name, () -> out.writeString(nextString()));
    }

    public void objects(String name, Part members) throws IOException {
        list(name, () -> {
            out.writeStartObject();
            members.copy();
            out.writeEndObject();
        });
    }

    public void object(String name, Part members) throws IOException {
        out.writeObjectFieldStart(name);
        members.copy();
        out.writeEndObject();
    }

    public void optional(Part part) throws IOException {
        if (nextFlag()) {
            part.copy();
        }
    }

    /** Writes an explicit null for an absent list, because a missing member would be read as an empty list. */
    public void objectsOrNull(String name, Part members) throws IOException {
        if (nextFlag()) {
            objects(name, members);
        } else {
            out.writeNullField(name);
        }
    }

    /** Writes a member without reading a value. */
    public void put(String name, @Nullable String value) throws IOException {
        if (value != null) {
            out.writeStringField(name, value);
        }
    }

    /** Reads a value without writing a member. */
    public @Nullable String nextOptionalString() {
        return nextFlag() ? nextString() : null;
    }

    public long nextNumber() {
        return in.getLong();
    }

    public void put(String name, long value) throws IOException {
        out.writeNumberField(name, value);
    }

    private void list(String name, Part element) throws IOException {
        out.writeArrayFieldStart(name);
        for (int left = nextLength(); left > 0; left--) {
            element.copy();
        }
        out.writeEndArray();
    }

    private boolean nextFlag() {
        return in.get() != 0;
    }

    private String nextString() {
        return new String(nextBytes(), UTF_8);
    }

    private byte[] nextBytes() {
        byte[] bytes = new byte[nextLength()];
        in.get(bytes);
        return bytes;
    }

    /** Checks the length first, so that a damaged record cannot exhaust the heap. */
    private int nextLength() {
        long length = in.getLong();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) length;
    }
}
