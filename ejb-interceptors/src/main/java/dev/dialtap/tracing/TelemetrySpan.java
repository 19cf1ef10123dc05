package dev.dialtap.tracing;

import dev.dialtap.call.CallResult;
import dev.dialtap.call.CallSpan;
import dev.dialtap.call.Question;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import org.jspecify.annotations.Nullable;

/**
 * A call's OpenTelemetry span.
 *
 * @param own whether the module started the span, and not the container
 */
record TelemetrySpan(Span span, boolean own, @Nullable String incomingTraceparent, Publisher publisher)
        implements CallSpan {
    @Override
    public Ids ids() {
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
    public void describe(Question question) {
        publisher.describe(this, question);
    }

    @Override
    public void publish(CallResult result) {
        publisher.publish(this, result);
    }

    @Override
    public void end() {
        span.end();
    }
}
