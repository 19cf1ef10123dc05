package dev.dialtap.internal.span;

import dev.dialtap.internal.record.CallRecord;
/** Finds or starts the span of a call. It keeps OpenTelemetry, which a server may lack, out of the core. */
public interface SpanFactory {
    SpanFactory NONE = new SpanFactory() {
        @Override
        public CallSpan serverSpan(ServerRequest request, ServerRequest.Attributes attributes) {
            return CallSpan.NONE;
        }

        @Override
        public CallSpan startServerSpan(ServerRequest request) {
            return CallSpan.NONE;
        }

        @Override
        public CallSpan startSpan(String name, CallSpan enclosing) {
            return CallSpan.NONE;
        }
    };

    /** The container's span for the request on this thread, with its path and query replaced by the masked ones. */
    CallSpan serverSpan(ServerRequest request, ServerRequest.Attributes attributes);

    /** A span for a request for which the container has started none, as when one of the application's filters answers it. */
    CallSpan startServerSpan(ServerRequest request);

    /** A new span under this thread's current span or, where there is none, under the enclosing call's. */
    CallSpan startSpan(String name, CallSpan enclosing);

    /** Puts the tokens of a background job, whose span is long over, in the histograms. */
    default void jobEnded(CallRecord job) {}
}
