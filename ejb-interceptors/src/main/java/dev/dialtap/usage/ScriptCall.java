package dev.dialtap.usage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One run of a Lua script. Every script answers with a list of strings. */
final class ScriptCall {
    private final Bytes script;
    private final List<byte[]> keys;
    private final List<byte[]> arguments = new ArrayList<>();

    ScriptCall(Bytes script, String... keys) {
        this.script = script;
        this.keys = Stream.of(keys).map(key -> key.getBytes(UTF_8)).toList();
    }

    static Bytes load(String resource) {
        try (InputStream in = requireNonNull(ScriptCall.class.getResourceAsStream(resource), resource)) {
            return new Bytes(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String text(Bytes answer) {
        return new String(answer.array(), UTF_8);
    }

    ScriptCall with(Bytes argument) {
        arguments.add(argument.array());
        return this;
    }

    ScriptCall with(String argument) {
        return with(new Bytes(argument.getBytes(UTF_8)));
    }

    ScriptCall with(long argument) {
        return with(Long.toString(argument));
    }

    byte[] script() {
        return script.array();
    }

    byte[][] keys() {
        return keys.toArray(byte[][]::new);
    }

    byte[][] arguments() {
        return arguments.toArray(byte[][]::new);
    }
}
