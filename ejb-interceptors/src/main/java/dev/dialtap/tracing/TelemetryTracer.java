package dev.dialtap.tracing;

import dev.dialtap.call.CallSpan;
import dev.dialtap.call.Tracer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import org.jspecify.annotations.Nullable;

/** Gives calls their OpenTelemetry spans. With no SDK behind the API, a call gets none and costs nothing here. */
final class TelemetryTracer implements Tracer {
    private final io.opentelemetry.api.trace.Tracer tracer;
    private final Publisher publisher;

    TelemetryTracer(io.opentelemetry.api.trace.Tracer tracer, Publisher publisher) {
        this.tracer = tracer;
        this.publisher = publisher;
    }

    @Override
    public CallSpan serverSpan(String maskedPath, @Nullable String maskedQuery, @Nullable String incomingTraceparent) {
        Span span = Span.current();
        if (!span.getSpanContext().isValid()) {
            return CallSpan.NONE;
        }
        if (maskedPath.indexOf(';') >= 0) {
            span.setAttribute(Names.URL_PATH, maskedPath);
        }
        if (maskedQuery != null) {
            span.setAttribute(Names.URL_QUERY, maskedQuery);
        }
        return new TelemetrySpan(span, false, incomingTraceparent, publisher);
    }

    @Override
    public CallSpan startSpan(String name, CallSpan enclosing) {
        Context parent = Context.current();
        if (!Span.fromContext(parent).getSpanContext().isValid() && enclosing instanceof TelemetrySpan outer) {
            parent = parent.with(outer.span());
        }
        Span span = tracer.spanBuilder(name).setParent(parent).startSpan();
        // Without an SDK the API hands the parent's ids back, and two entries must not share them.
        boolean real = span.getSpanContext().isValid()
                && !span.getSpanContext().equals(Span.fromContext(parent).getSpanContext());
        return real ? new TelemetrySpan(span, true, null, publisher) : CallSpan.NONE;
    }
}
