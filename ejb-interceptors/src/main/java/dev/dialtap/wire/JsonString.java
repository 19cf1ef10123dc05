package dev.dialtap.wire;

import org.jspecify.annotations.Nullable;

/** A string, still escaped. Pieces are joined in that form, which also mends a surrogate pair split between two. */
final class JsonString extends JsonLeaf {
    JsonString(Bytes spelling, boolean isContent) {
        super(spelling, isContent);
    }

    /** A string that needs no escapes. */
    static JsonString of(String plain) {
        return new JsonString(Bytes.of(plain), false);
    }

    @Override
    @Nullable
    String text() {
        return isBlank() ? null : JsonSyntax.decode(spelling.array(), 0, spelling.length());
    }

    @Override
    boolean isBlank() {
        return spelling.length() == 0;
    }

    @Override
    void writeTo(Bytes out) {
        JsonSyntax.writeString(spelling.array(), 0, spelling.length(), out);
    }
}
