package dev.dialtap.call;

import org.jspecify.annotations.Nullable;

/** Finds or starts the span of a call. It keeps OpenTelemetry, which a server may lack, out of the core. */
public interface Tracer {
    Tracer NONE = new Tracer() {
        @Override
        public CallSpan serverSpan(
                String maskedPath, @Nullable String maskedQuery, @Nullable String incomingTraceparent) {
            return CallSpan.NONE;
        }

        @Override
        public CallSpan startSpan(String name, CallSpan enclosing) {
            return CallSpan.NONE;
        }
    };

    /** The container's span for the request on this thread, with its path and query replaced by the masked ones. */
    CallSpan serverSpan(String maskedPath, @Nullable String maskedQuery, @Nullable String incomingTraceparent);

    /** A new span under this thread's current span or, where there is none, under the enclosing call's. */
    CallSpan startSpan(String name, CallSpan enclosing);
}
