package dev.dialtap.wire;

/** A value that is kept as the wire spelled it. */
abstract class JsonLeaf extends Json {
    final Bytes spelling;
    private final boolean isContent;

    JsonLeaf(Bytes spelling, boolean isContent) {
        this.spelling = spelling;
        this.isContent = isContent;
    }

    /** Copies a value's bytes, or its first bytes where it is {@code cut}. */
    static JsonLeaf parse(Bytes token, boolean cut, boolean isContent) {
        byte[] bytes = token.array();
        return bytes[0] == '"'
                ? new JsonString(new Bytes(bytes, 1, token.length() - (cut ? 0 : 1)), isContent)
                : new JsonVerbatim(new Bytes(bytes, 0, token.length()), cut, isContent);
    }

    @Override
    final boolean isSameLeaf(Json other) {
        return other.getClass() == getClass() && spelling.is(((JsonLeaf) other).spelling);
    }

    @Override
    final long weight() {
        return NODE_WEIGHT + (long) spelling.length();
    }

    @Override
    final Json withholdContent() {
        return isContent && !isBlank() ? WITHHELD : this;
    }
}
