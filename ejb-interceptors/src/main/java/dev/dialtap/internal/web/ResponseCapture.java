package dev.dialtap.internal.web;

import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.liberty.PrivateName;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Copies a response's bytes to its call from only one tee: the servlet's if the servlet writes through it, else the
 * container's. Single bytes are buffered first, since Jakarta REST writes SSE data one byte at a time.
 */
final class ResponseCapture {
    private final RequestScope scope;
    private final byte[] singles = new byte[256];
    private int singleCount;
    private volatile @Nullable TeeResponse source;
    private State state = State.OPEN;

    private enum State {
        OPEN,
        /** The servlet has thrown, so what a filter writes next replaces what the servlet wrote. */
        REPLACEABLE,
        /** The container drops whatever is written from now on. */
        CLOSED
    }

    ResponseCapture(RequestScope scope) {
        this.scope = scope;
    }

    void write(TeeResponse tee, int value) {
        if (reads(tee)) {
            singles[singleCount++] = (byte) value;
            if (singleCount == singles.length) {
                flush();
            }
        }
    }

    void write(TeeResponse tee, byte[] bytes, int offset, int length) {
        if (length > 0 && reads(tee)) {
            flush();
            pass(bytes, offset, length);
        }
    }

    /** Passes the buffered single bytes to the call. */
    void flush() {
        int count = singleCount;
        if (count > 0) {
            singleCount = 0;
            pass(singles, 0, count);
        }
    }

    /** Forgets bytes that will never be sent. */
    void discard() {
        singleCount = 0;
        if (state == State.REPLACEABLE) {
            state = State.OPEN;
        }
        source = null;
        Call call = scope.call();
        if (call != null) {
            call.responseBody().discard();
        }
    }

    void letFiltersReplace() {
        if (state == State.OPEN) {
            state = State.REPLACEABLE;
        }
    }

    void close() {
        state = State.CLOSED;
    }

    /** Notes a failed write or flush. It means that the client left, unless the server refused the write itself. */
    IOException writeFailed(IOException failure) {
        Call call = scope.call();
        if (!PrivateName.BLOCKING_WRITE_REFUSED.is(failure.getClass())
                && !PrivateName.EXCESS_WRITE_REFUSED.is(failure.getClass())) {
            clientLeft();
        } else if (call != null && state != State.CLOSED) {
            call.failed(failure);
        }
        return failure;
    }

    void clientLeft() {
        flush();
        Call call = scope.call();
        // A write after the close also fails, but does not mean that the client disconnected.
        if (call != null && state != State.CLOSED) {
            call.responseBody().clientLeft();
        }
    }

    boolean hasBegun() {
        return source != null;
    }

    private boolean reads(TeeResponse tee) {
        TeeResponse current = source;
        if (state == State.CLOSED || current == tee) {
            return state != State.CLOSED;
        }
        scope.stopAwaitingRest();
        Call call = scope.call();
        if (call == null
                || (current != null && tee.position() == TeePosition.CONTAINER && state != State.REPLACEABLE)) {
            return false;
        }
        if (current != null) {
            discard();
        }
        source = tee;
        scope.beforeResponse();
        call.responseStarted(tee.getStatus(), tee::getHeader);
        return true;
    }

    private void pass(byte[] bytes, int offset, int length) {
        Call call = scope.call();
        if (call != null) {
            call.responseBody().write(bytes, offset, length);
        }
    }
}
