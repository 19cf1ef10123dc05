package dev.dialtap.internal.telemetry;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import org.jspecify.annotations.Nullable;

/** The span of one call. Any thread may use it. */
public interface CallSpan {
    /** The no-op span, used when there is no OpenTelemetry SDK. */
    CallSpan NONE = new CallSpan() {};

    /** A span's W3C ids and flags, in hex. */
    record Ids(String traceId, String spanId, String flags) {
        public String traceparent() {
            return "00-" + traceId + "-" + spanId + "-" + flags;
        }
    }

    /** Restores the thread's previous span when it is closed. */
    interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    default @Nullable Ids ids() {
        return null;
    }

    /** Makes this span the thread's current one. */
    default Scope activate() {
        return () -> {};
    }

    /** Records the open call's attributes, which are added to the application's own log records. */
    default void describe(@Nullable String sessionId, @Nullable LlmCall soFar) {}

    /** Publishes the finished call as attributes, a log record and metrics, while the span still records. */
    default void publish(CallRecord call) {}

    /** Keeps the container from ending its server span until {@link #release}. */
    default void holdOpen(ServerRequest.ContainerContext context) {}

    default void release() {}

    /** Ends the span: one that DialTap started, or a server span that the container will never end. */
    default void end() {}
}
