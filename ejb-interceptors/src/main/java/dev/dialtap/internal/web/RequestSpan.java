package dev.dialtap.internal.web;

import dev.dialtap.internal.liberty.ServerSpanAttribute;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.ServerRequest;
import dev.dialtap.internal.telemetry.SpanFactory;
import jakarta.servlet.ServletRequest;
import org.jspecify.annotations.Nullable;

/** A request's span and trace headers. The span is the container's, unless a filter answers before there is one. */
final class RequestSpan {
    private final SpanFactory spans;
    private final ServerRequest masked;
    private final ServerSpanAttribute attribute;
    private final @Nullable TraceHeadersResponse response;
    private volatile @Nullable CallSpan containerSpan;
    private volatile boolean hasOwn;

    /** Takes a null {@code response} if trace headers are switched off. */
    RequestSpan(
            SpanFactory spans, ServerRequest masked, ServletRequest request, @Nullable TraceHeadersResponse response) {
        this.spans = spans;
        this.masked = masked;
        attribute = new ServerSpanAttribute(request);
        this.response = response;
    }

    /** Takes the span that the container has just started on this thread. */
    void takeContainerSpan() {
        if (containerSpan == null) {
            CallSpan span = spans.serverSpan(masked, attribute);
            containerSpan = span;
            if (!hasOwn && span != CallSpan.NONE) {
                setHeaders(span);
            }
        }
    }

    boolean isServletReached() {
        return containerSpan != null;
    }

    /** The span for the request's call. It must be asked for only once, since it may start a span. */
    CallSpan ofCall() {
        CallSpan span = containerSpan;
        if (span == null || span == CallSpan.NONE) {
            hasOwn = true;
            return spans.startServerSpan(masked);
        }
        span.holdOpen(attribute);
        return span;
    }

    /** Ends the container's span, which Liberty never does if an exception passes its filter. */
    void endContainerSpan() {
        CallSpan span = containerSpan;
        if (span != null) {
            span.end();
        }
    }

    boolean lacksHeaders() {
        return response != null && !response.hasIds();
    }

    void setHeaders(CallSpan span) {

        CallSpan.Ids ids = response == null ? null : span.ids();
        if (response != null && ids != null) {
            response.add(ids);
        }
    }
}
