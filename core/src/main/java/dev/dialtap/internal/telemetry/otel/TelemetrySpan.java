package dev.dialtap.internal.telemetry.otel;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.ServerRequest;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import org.jspecify.annotations.Nullable;

/** The OpenTelemetry span of a served call or of a bean's call. */
record TelemetrySpan(Span span, Origin origin, @Nullable String incomingTraceparent, CallPublisher publisher)
        implements CallSpan {
    enum Origin {
        /** The container's server span. */
        CONTAINER,
        /** A server span that DialTap started, since the container had none. */
        FILTER,
        BEAN
    }

    @Override
    public Ids ids() {
        return idsOf(span);
    }

    static Ids idsOf(Span span) {
        SpanContext context = span.getSpanContext();
        return new Ids(
                context.getTraceId(),
                context.getSpanId(),
                context.getTraceFlags().asHex());
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // The caller closes it, through the returned scope.
    public Scope activate() {
        io.opentelemetry.context.Scope scope = span.makeCurrent();
        return scope::close;
    }

    @Override
    public void describe(@Nullable String sessionId, @Nullable LlmCall soFar) {
        publisher.describe(this, sessionId, soFar);
    }

    @Override
    public void publish(CallRecord result) {
        if (origin == Origin.FILTER) {
            span.setAttribute(
                    TelemetryNames.HTTP_STATUS, (long) result.response().status());
        }
        String uri = result.request().uri();
        int query = uri.indexOf('?') + 1;
        // The query is set again, because only at the call's end is it known whether the caller is secured.
        if (origin == Origin.CONTAINER && query > 0 && uri.indexOf("***", query) >= 0) {
            span.setAttribute(TelemetryNames.URL_QUERY, uri.substring(query));
        }
        publisher.publish(this, result);
    }

    @Override
    public void holdOpen(ServerRequest.ContainerContext context) {
        if (span instanceof HeldSpan held) {
            held.hold(context);
        }
    }

    @Override
    public void release() {
        if (span instanceof HeldSpan held) {
            held.release();
        } else {
            span.end();
        }
    }

    @Override
    public void end() {
        span.end();
    }
}
