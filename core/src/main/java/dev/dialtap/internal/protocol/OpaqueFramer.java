package dev.dialtap.internal.protocol;

/** Skips an answer that carries no metadata, such as audio or plain text. */
public enum OpaqueFramer implements Framer {
    INSTANCE;

    public static final Framing FRAMING = events -> INSTANCE;

    @Override
    public void write(byte[] bytes, int offset, int length) {}

    @Override
    public boolean isStream() {
        return false;
    }

    @Override
    public int heldBytes() {
        return 0;
    }

    @Override
    public void finish() {}
}
