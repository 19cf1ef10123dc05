package dev.dialtap.internal.protocol.json;

import dev.dialtap.internal.protocol.body.ByteBuilder;

/** A value that is kept unparsed, as the bytes that were sent. */
public abstract class JsonLeaf extends Json {
    public final ByteBuilder spelling;
    private final boolean isContent;

    JsonLeaf(ByteBuilder spelling, boolean isContent) {
        this.spelling = spelling;
        this.isContent = isContent;
    }

    /** Copies a value's bytes, or its first bytes where it is {@code cut}. */
    static JsonLeaf parse(ByteBuilder token, boolean cut, boolean isContent) {
        byte[] bytes = token.array();
        return bytes[0] == '"'
                ? new JsonString(new ByteBuilder(bytes, 1, token.length() - (cut ? 0 : 1)), isContent)
                : new JsonVerbatim(new ByteBuilder(bytes, 0, token.length()), cut, isContent);
    }

    @Override
    public final boolean isSameLeaf(Json other) {
        return other.getClass() == getClass() && spelling.is(((JsonLeaf) other).spelling);
    }

    @Override
    public final long weight() {
        return NODE_WEIGHT + (long) spelling.length();
    }

    @Override
    final Json withholdContent() {
        return isContent && !isBlank() ? WITHHELD : this;
    }
}
