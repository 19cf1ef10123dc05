package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.body.ByteBuilder;

/** Buffers the data of a framer's current event. A small event is passed on whole, a large one piece by piece. */
public final class EventBuffer {
    static final int MAX_WHOLE_EVENT_BYTES = 16 * 1024;

    private final Framer.Listener listener;
    private final ByteBuilder data = new ByteBuilder();
    private boolean large;

    public EventBuffer(Framer.Listener listener) {
        this.listener = listener;
    }

    public int heldBytes() {
        return data.array().length;
    }

    public void add(byte[] bytes, int from, int to) {
        if (!large && to - from > MAX_WHOLE_EVENT_BYTES - data.length()) {
            large = true;
            listener.part(data.array(), 0, data.length());
        }
        if (large) {
            listener.part(bytes, from, to);
        } else {
            data.add(bytes, from, to);
        }
    }

    public void end(boolean namedError) {
        if (large) {
            listener.endOfParts(namedError);
        } else {
            listener.event(data.array(), 0, data.length(), namedError);
        }
        data.clear();
        large = false;
    }
}
