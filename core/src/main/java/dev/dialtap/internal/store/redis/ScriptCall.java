package dev.dialtap.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.store.StoredRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The keys and arguments for one run of a Lua script. Every script returns a list of strings. */
final class ScriptCall {
    private final StoredRecord script;
    private final List<byte[]> keys;
    private final List<byte[]> arguments = new ArrayList<>();

    ScriptCall(StoredRecord script, String... keys) {
        this.script = script;
        this.keys = Stream.of(keys).map(ScriptCall::encode).toList();
    }

    static StoredRecord load(String resource) {
        try (InputStream in = requireNonNull(ScriptCall.class.getResourceAsStream(resource), resource)) {
            return new StoredRecord(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String text(StoredRecord answer) {
        return new String(answer.array(), UTF_8);
    }

    /** Appends arguments. Times and durations are sent in milliseconds, and anything else but records as its text. */
    ScriptCall with(Object... more) {
        for (Object argument : more) {
            arguments.add(encode(argument));
        }
        return this;
    }

    byte[] script() {
        return script.array();
    }

    /** The first key. On a cluster, all keys of one script call are in its slot. */
    byte[] firstKey() {
        return keys.get(0);
    }

    byte[][] keys() {
        return keys.toArray(byte[][]::new);
    }

    byte[][] arguments() {
        return arguments.toArray(byte[][]::new);
    }

    private static byte[] encode(Object argument) {
        if (argument instanceof StoredRecord record) {
            return record.array();
        }
        if (argument instanceof Instant time) {
            return encode(time.toEpochMilli());
        }
        return argument instanceof Duration ttl
                ? encode(ttl.toMillis())
                : argument.toString().getBytes(UTF_8);
    }
}
