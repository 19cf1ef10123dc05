package dev.dialtap.internal.telemetry.otel;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.ClientRequest;
import dev.dialtap.internal.telemetry.ServerRequest;
import dev.dialtap.internal.telemetry.SpanFactory;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives calls their OpenTelemetry spans. Without an SDK behind the API, a call gets {@link CallSpan#NONE}. */
final class TelemetrySpanFactory implements SpanFactory {
    private static final TextMapGetter<String> TRACEPARENT = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(String header) {
            return List.of("traceparent");
        }

        @Override
        public @Nullable String get(@Nullable String header, String name) {
            return name.equals("traceparent") ? header : null;
        }
    };

    private final Tracer tracer;
    private final CallPublisher publisher;
    private volatile boolean containerMarksRequests;

    TelemetrySpanFactory(Tracer tracer, CallPublisher publisher) {
        this.tracer = tracer;
        this.publisher = publisher;
    }

    @Override
    public CallSpan serverSpan(ServerRequest request, ServerRequest.ContainerContext context) {
        Span span = Span.current();
        if (!span.getSpanContext().isValid()) {
            return CallSpan.NONE;
        }
        // Ignore a stale span: after an IOException, Liberty leaves it on the thread and starts none for later requests
        // there.
        if (context.get() != null) {
            containerMarksRequests = true;
        } else if (containerMarksRequests) {
            return CallSpan.NONE;
        }
        if (request.path().contains("***")) {
            span.setAttribute(TelemetryNames.URL_PATH, request.path());
        }
        if (request.query() != null) {
            span.setAttribute(TelemetryNames.URL_QUERY, request.query());
        }
        return new TelemetrySpan(new HeldSpan(span), TelemetrySpan.Origin.CONTAINER, request.traceparent(), publisher);
    }

    @Override
    public CallSpan startServerSpan(ServerRequest request) {
        Context parent = contextOf(request.traceparent());
        Span span = tracer.spanBuilder(request.method())
                .setParent(parent)
                .setSpanKind(SpanKind.SERVER)
                .setStartTimestamp(request.arrivedAt())
                .setAttribute(TelemetryNames.HTTP_METHOD, request.method())
                .setAttribute(TelemetryNames.URL_PATH, request.path())
                .startSpan();
        return isNew(span, parent)
                ? new TelemetrySpan(span, TelemetrySpan.Origin.FILTER, request.traceparent(), publisher)
                : CallSpan.NONE;
    }

    @Override
    public CallSpan startSpan(String name, CallSpan enclosing) {
        Context parent = Context.current();
        if (!Span.fromContext(parent).getSpanContext().isValid() && enclosing instanceof TelemetrySpan outer) {
            parent = parent.with(outer.span());
        }
        Span span = tracer.spanBuilder(name).setParent(parent).startSpan();
        return isNew(span, parent)
                ? new TelemetrySpan(span, TelemetrySpan.Origin.BEAN, null, publisher)
                : CallSpan.NONE;
    }

    @Override
    public PendingSpan clientSpan(ClientRequest request, CallSpan enclosing) {
        Context current = Context.current();
        // A pooled thread may have no span, or one that Liberty left behind after a failure.
        String trace = Span.fromContext(current).getSpanContext().getTraceId();
        Context parent = enclosing instanceof TelemetrySpan outer
                        && !outer.ids().traceId().equals(trace)
                ? current.with(outer.span())
                : current;
        return (began, llm) -> {
            Span span = tracer.spanBuilder(ClientSpan.name(llm))
                    .setParent(parent)
                    .setSpanKind(SpanKind.CLIENT)
                    .setStartTimestamp(began)
                    .setAllAttributes(publisher.atStart(request, llm))
                    .startSpan();
            return isNew(span, parent) ? new ClientSpan(span, request, publisher) : CallSpan.NONE;
        };
    }

    @Override
    public void maskClientUrl(Object spanContext, String maskedUrl) {
        if (spanContext instanceof Context context) {
            Span.fromContext(context).setAttribute(TelemetryNames.URL_FULL, maskedUrl);
        }
    }

    @Override
    public void jobEnded(CallRecord job) {
        publisher.jobEnded(job);
    }

    /** The caller's context. Its span is invalid if the header is missing or malformed. */
    static Context contextOf(@Nullable String traceparent) {
        return W3CTraceContextPropagator.getInstance().extract(Context.root(), traceparent, TRACEPARENT);
    }

    /** Whether a new span was started. Without an SDK the API returns the parent's ids, which are not unique. */
    private static boolean isNew(Span span, Context parent) {
        return span.getSpanContext().isValid()
                && !span.getSpanContext().equals(Span.fromContext(parent).getSpanContext());
    }
}
