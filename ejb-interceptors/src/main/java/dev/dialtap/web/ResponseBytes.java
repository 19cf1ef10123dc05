package dev.dialtap.web;

import dev.dialtap.call.Call;
import dev.dialtap.wire.ByteSink;
import jakarta.servlet.http.HttpServletResponse;

/** Hands a response's bytes to its call. Single bytes are gathered first, since Jakarta REST writes SSE data that way. */
final class ResponseBytes implements ByteSink {
    private final Call call;
    private final HttpServletResponse response;
    private final byte[] singles = new byte[256];
    private int singleCount;
    private volatile boolean begun;

    ResponseBytes(Call call, HttpServletResponse response) {
        this.call = call;
        this.response = response;
    }

    void write(int value) {
        singles[singleCount++] = (byte) value;
        if (singleCount == singles.length) {
            settle();
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        settle();
        pass(bytes, offset, length);
    }

    void settle() {
        int count = singleCount;
        if (count > 0) {
            singleCount = 0;
            pass(singles, 0, count);
        }
    }

    void discard() {
        singleCount = 0;
        begun = false;
        call.responseDiscarded();
    }

    void clientLeft() {
        settle();
        call.clientLeft();
    }

    boolean hasBegun() {
        return begun;
    }

    private void pass(byte[] bytes, int offset, int length) {
        if (!begun) {
            begun = true;
            call.responseStarted(response.getStatus(), response.getHeader("Content-Encoding"));
        }
        call.responseBytes(bytes, offset, length);
    }
}
