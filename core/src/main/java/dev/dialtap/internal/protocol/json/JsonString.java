package dev.dialtap.internal.protocol.json;

import dev.dialtap.internal.protocol.body.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A string in its escaped form. Fragments are joined in that form, which also rejoins a surrogate pair that two events
 * split.
 */
public final class JsonString extends JsonLeaf {
    JsonString(ByteBuilder spelling, boolean isContent) {
        super(spelling, isContent);
    }

    /** Wraps a text that needs no escapes. */
    public static JsonString of(String plain) {
        return new JsonString(ByteBuilder.of(plain), false);
    }

    /** Wraps any text, escaping it as needed. */
    public static JsonString escaping(String text) {
        byte[] spelling = JsonSyntax.escape(text);
        return new JsonString(new ByteBuilder(spelling, 0, spelling.length), false);
    }

    @Override
    public @Nullable String text() {
        return isBlank() ? null : JsonSyntax.decode(spelling.array(), 0, spelling.length());
    }

    @Override
    public boolean isBlank() {
        return spelling.length() == 0;
    }

    @Override
    void writeTo(ByteBuilder out) {
        JsonSyntax.writeString(spelling.array(), 0, spelling.length(), out);
    }
}
