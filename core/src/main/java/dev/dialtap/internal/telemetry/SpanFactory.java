package dev.dialtap.internal.telemetry;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import java.time.Instant;

/** Finds or starts the span of a call. The default methods do nothing, for a server without OpenTelemetry. */
public interface SpanFactory {
    SpanFactory NONE = new SpanFactory() {};

    /** The container's span for the request on this thread, with its path and query replaced by the masked ones. */
    default CallSpan serverSpan(ServerRequest request, ServerRequest.ContainerContext context) {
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

    /** Notes this thread's trace context for the span of an outbound call. */
    default PendingSpan clientSpan(ClientRequest request, CallSpan enclosing) {
        return PendingSpan.NONE;
    }

    /** Replaces the URL on the span that the container started for a REST client request, given that span's context. */
    default void maskClientUrl(Object spanContext, String maskedUrl) {}

    /** Records a background job's tokens in the histograms. The span of its request has long ended. */
    default void jobEnded(CallRecord job) {}

    /** A span that is started late and backdated, since its name and its sampling depend on the request's body. */
    interface PendingSpan {
        PendingSpan NONE = (began, llm) -> CallSpan.NONE;

        CallSpan start(Instant began, LlmCall llm);
    }
}
