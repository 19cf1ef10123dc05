package dev.dialtap.internal.telemetry.otel;

import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.settings.TracingSettings;
import dev.dialtap.internal.telemetry.ClientRequest;
import dev.dialtap.internal.telemetry.conversation.Conversation;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.logs.Logger;
import io.opentelemetry.api.logs.Severity;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts a finished call on its span, in one log record and in the histograms. */
record CallPublisher(
        TracingSettings settings, Logger records, @Nullable GenAiMetrics metrics) {
    void describe(TelemetrySpan span, @Nullable String sessionId, @Nullable LlmCall soFar) {
        if (settings.genAiSpanAttributes() && RecentAttributes.isWanted()) {
            RecentAttributes.put(
                    span.span().getSpanContext().getSpanId(),
                    CallAttributes.soFar(sessionId, soFar, span.incomingTraceparent()));
        }
    }

    void jobEnded(CallRecord job) {
        if (metrics != null) {
            metrics.recordJob(job);
        }
    }

    void publish(TelemetrySpan span, CallRecord result) {
        boolean modelCall = CallAttributes.isModelCall(result);
        if (modelCall && metrics != null) {
            metrics.record(result);
        }
        addContent(span.span(), result);
        if (!settings.genAiSpanAttributes()) {
            return;
        }
        // On a REST endpoint that is not an LLM API, the container sets the span's status and error type.
        boolean withOutcome = modelCall || span.origin() == TelemetrySpan.Origin.BEAN;
        Attributes attributes = CallAttributes.of(result, span.incomingTraceparent(), withOutcome);
        span.span().setAllAttributes(attributes);
        if (span.span() instanceof HeldSpan held) {
            held.keepErrorType(attributes.get(TelemetryNames.ERROR_TYPE));
        }
        // A 4xx is the client's error, which leaves a server span's status unset.
        if (withOutcome && failed(result) && result.response().status() / 100 != 4) {
            span.span().setStatus(StatusCode.ERROR);
        }
        if (RecentAttributes.isWanted()) {
            RecentAttributes.put(span.span().getSpanContext().getSpanId(), attributes);
        }
        if (modelCall) {
            log(span.span(), result, attributes);
        }
    }

    Attributes atStart(ClientRequest request, LlmCall llm) {
        return settings.genAiSpanAttributes()
                ? CallAttributes.soFar(null, llm, null).toBuilder()
                        .putAll(ClientSpan.upstream(request))
                        .build()
                : Attributes.empty();
    }

    void publish(ClientSpan span, CallRecord result) {
        if (metrics != null) {
            metrics.recordClient(result, span.request());
        }
        if (failed(result)) {
            span.span().setStatus(StatusCode.ERROR);
        }
        addContent(span.span(), result);
        if (settings.genAiSpanAttributes()) {
            Attributes attributes = CallAttributes.of(result, null, true).toBuilder()
                    .putAll(ClientSpan.upstream(span.request()))
                    .build();
            span.span().setAllAttributes(attributes);
            log(span.span(), result, attributes);
        }
    }

    private static boolean failed(CallRecord result) {
        return result.response().outcome().status() == Outcome.Status.FAILED;
    }

    /** Adds the messages to the span only, because log records are exported elsewhere and have other readers. */
    private void addContent(Span span, CallRecord result) {
        if (settings.genAiContent() && span.isRecording()) {
            Conversation conversation = Conversation.of(result, KnownProtocols.ALL, settings.maxContentBytes());
            CappedAttributes out = new CappedAttributes();
            out.value(TelemetryNames.SYSTEM_INSTRUCTIONS, conversation.systemInstructions());
            out.value(TelemetryNames.INPUT_MESSAGES, conversation.inputMessages());
            out.value(TelemetryNames.OUTPUT_MESSAGES, conversation.outputMessages());
            span.setAllAttributes(out.build());
        }
    }

    private void log(Span span, CallRecord result, Attributes attributes) {
        CallRecord.Response response = result.response();
        Severity severity = failed(result) ? Severity.WARN : Severity.INFO;
        records.logRecordBuilder()
                .setContext(Context.root().with(span))
                .setTimestamp(result.request().time().plus(response.timing().total()))
                .setSeverity(severity)
                .setSeverityText(severity.name())
                .setBody("LLM call " + response.outcome().status().name().toLowerCase(Locale.ROOT))
                .setAllAttributes(attributes)
                .emit();
    }
}
