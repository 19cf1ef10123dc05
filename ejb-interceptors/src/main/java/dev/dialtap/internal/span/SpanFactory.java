package dev.dialtap.internal.span;

import dev.dialtap.internal.record.CallRecord;

/** Finds or starts the span of a call. The defaults are what a server without OpenTelemetry gets. */
public interface SpanFactory {
    SpanFactory NONE = new SpanFactory() {};

    /** The container's span for the request on this thread, with its path and query replaced by the masked ones. */
    default CallSpan serverSpan(ServerRequest request, ServerRequest.Attributes attributes) {
        return CallSpan.NONE;
    }

    /** A span for a request for which the container has started none, as when one of the application's filters answers it. */
    default CallSpan startServerSpan(ServerRequest request) {
        return CallSpan.NONE;
    }

    /** A new span under this thread's current span or, where there is none, under the enclosing call's. */
    default CallSpan startSpan(String name, CallSpan enclosing) {
        return CallSpan.NONE;
    }

    /** Puts the tokens of a background job, whose span is long over, in the histograms. */
    default void jobEnded(CallRecord job) {}
}
