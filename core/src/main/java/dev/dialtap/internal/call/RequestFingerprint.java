package dev.dialtap.internal.call;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** What one tap knows of an HTTP exchange, to tell whether another tap sees the same one. Any thread may use it. */
final class RequestFingerprint {
    private static final AtomicLong BEGUN = new AtomicLong();

    /** The class that began the call. */
    final Class<?> tap;

    /** The HTTP method and the URL, without the query. */
    final String target;

    final Checksum request = new Checksum();
    final Checksum response = new Checksum();

    private final List<Call> ancestors;
    private final ThreadCaller caller;
    private final @Nullable RequestFingerprint sentBy;
    private final Thread thread = Thread.currentThread();
    private final long order = BEGUN.incrementAndGet();
    private volatile boolean onTheWire;

    /** A body's length and CRC. */
    static final class Checksum {
        private final CRC32C crc = new CRC32C();
        private long length;

        synchronized void add(byte[] bytes, int offset, int count) {
            crc.update(bytes, offset, count);
            length += count;
        }

        /** The length and the CRC in one number; 0 for an empty body. */
        synchronized long value() {
            return length << Integer.SIZE | crc.getValue();
        }
    }

    /** The ancestors are the calls around the request, innermost first. */
    RequestFingerprint(Class<?> tap, String target, List<Call> ancestors, ThreadContext origin) {
        this.tap = tap;
        this.target = target;
        this.ancestors = ancestors;
        caller = origin.caller;
        OutboundHandle outer = origin.sending();
        sentBy = outer == null ? null : outer.fingerprint;
    }

    void onTheWire() {
        onTheWire = true;
    }

    /**
     * Whether {@code inner} may be this same request, seen by a lower-level tap. If this tap is the last before the
     * network, that can only be an interceptor on the same thread.
     */
    boolean mayWrap(RequestFingerprint inner) {
        return inner.sentBy == this
                || (tap != inner.tap
                        && order < inner.order
                        && (!onTheWire || (!inner.onTheWire && thread == inner.thread))
                        && target.equals(inner.target)
                        && (inner.caller.equals(ThreadCaller.NOBODY) || inner.caller.equals(caller))
                        && (inner.ancestors.isEmpty()
                                || (!ancestors.isEmpty() && inner.ancestors.contains(ancestors.get(0)))));
    }

    /** A stricter {@link #mayWrap} for failed calls, which have no response to compare and no usage to lose. */
    boolean likelyWraps(RequestFingerprint inner) {
        return mayWrap(inner)
                && (inner.sentBy == this
                        || thread == inner.thread
                        || request.value() == 0
                        || request.value() == inner.request.value());
    }
}
