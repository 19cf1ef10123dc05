package dev.dialtap.internal.telemetry.otel;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.REASONING;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;

import dev.dialtap.api.Phase;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.Upstream;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code gen_ai.*} and {@code dial.*} attributes of a call. They hold names and ids, and never prompt or response
 * text.
 */
final class CallAttributes {
    private CallAttributes() {}

    /** What is known while the call is open. */
    static Attributes soFar(@Nullable String sessionId, @Nullable LlmCall llm, @Nullable String incomingTraceparent) {
        CappedAttributes out = new CappedAttributes();
        addRequest(sessionId, llm, incomingTraceparent, out);
        return out.build();
    }

    static Attributes of(CallRecord result, @Nullable String incomingTraceparent, boolean withOutcome) {
        CappedAttributes out = new CappedAttributes();
        addRequest(result.headers().sessionId(), result.llm(), incomingTraceparent, out);
        if (isModelCall(result)) {
            out.text(TelemetryNames.PROVIDER_NAME, TelemetryNames.PROVIDER);
            addAnswer(result, out);
            addUsage(result.charges().usage(), out);
            addCost(result, out);
        }
        out.text(
                TelemetryNames.ERROR_TYPE,
                withOutcome ? result.response().outcome().errorType() : null);
        addUpstream(result.upstream(), out);
        return out.build();
    }

    /** Whether an LLM API was called, or the application stated usage. */
    static boolean isModelCall(CallRecord result) {
        return result.llm() != null || result.charges().usage() != null;
    }

    private static void addRequest(
            @Nullable String sessionId, @Nullable LlmCall llm, @Nullable String traceparent, CappedAttributes out) {
        out.text(TelemetryNames.CONVERSATION_ID, sessionId);
        out.text(TelemetryNames.PARENT_SPAN_ID, traceparent == null ? null : parentSpanId(traceparent));
        if (llm == null) {
            return;
        }
        RequestParameters request = llm.request();
        Long topK = request.sampling().topK();
        out.text(TelemetryNames.OPERATION, llm.operation());
        out.text(TelemetryNames.PROVIDER_NAME, TelemetryNames.PROVIDER);
        out.text(TelemetryNames.API, llm.api());
        out.text(TelemetryNames.REQUEST_MODEL, request.model());
        out.value(TelemetryNames.STREAM, request.stream());
        out.value(TelemetryNames.MAX_TOKENS, request.output().maxTokens());
        out.value(TelemetryNames.TEMPERATURE, request.sampling().temperature());
        out.value(TelemetryNames.TOP_P, request.sampling().topP());
        out.value(TelemetryNames.TOP_K, topK == null ? null : topK.doubleValue());
        out.value(TelemetryNames.CHOICE_COUNT, request.output().choiceCount());
        out.value(TelemetryNames.FREQUENCY_PENALTY, request.sampling().frequencyPenalty());
        out.value(TelemetryNames.PRESENCE_PENALTY, request.sampling().presencePenalty());
        out.value(TelemetryNames.SEED, request.sampling().seed());
        out.text(TelemetryNames.REASONING_LEVEL, request.output().reasoningLevel());
        out.text(TelemetryNames.PREVIOUS_RESPONSE_ID, request.delivery().previousResponseId());
        out.text(TelemetryNames.OUTPUT_TYPE, request.output().outputType());
        out.texts(TelemetryNames.ENCODING_FORMATS, request.output().encodingFormats());
    }

    private static void addAnswer(CallRecord result, CappedAttributes out) {
        ResponseMetadata response = result.answer();
        Outcome outcome = result.response().outcome();
        Duration firstChunk = result.response().timing().firstChunk();
        out.text(TelemetryNames.RESPONSE_ID, response.id());
        out.text(TelemetryNames.RESPONSE_MODEL, response.model());
        out.text(
                TelemetryNames.RESPONSE_STATUS, response.status() != null ? response.status() : impliedStatus(outcome));
        out.texts(TelemetryNames.FINISH_REASONS, response.finishReasons());
        out.value(TelemetryNames.TIME_TO_FIRST_CHUNK, firstChunk == null ? null : GenAiMetrics.seconds(firstChunk));
    }

    /**
     * A status for APIs that report none, which is all but Responses. As in DIAL Core, it follows from the outcome, and
     * an incomplete or aborted call has none.
     */
    private static @Nullable String impliedStatus(Outcome outcome) {
        return switch (outcome.status()) {
            case COMPLETED -> "completed";
            case FAILED -> "failed";
            case INCOMPLETE, ABORTED -> null;
        };
    }

    private static void addUsage(@Nullable Counts usage, CappedAttributes out) {
        if (usage == null) {
            return;
        }
        Long input = usage.get(INPUT);
        Long output = usage.get(OUTPUT);
        out.value(TelemetryNames.INPUT_TOKENS, input);
        out.value(TelemetryNames.OUTPUT_TOKENS, output);
        out.value(TelemetryNames.CACHE_READ_TOKENS, usage.get(CACHE_READ));
        out.value(TelemetryNames.CACHE_WRITE_TOKENS, usage.get(CACHE_WRITE));
        out.value(TelemetryNames.REASONING_TOKENS, usage.get(REASONING));
        Long total = usage.get(TOTAL);
        out.value(
                TelemetryNames.TOTAL_TOKENS,
                total == null && input != null && output != null ? Long.valueOf(input + output) : total);
    }

    private static void addCost(CallRecord result, CappedAttributes out) {
        out.text(TelemetryNames.PROJECT, result.identity().project());
        BigDecimal price = result.charges().ownPrice();
        Billing billing = result.charges().billing();
        if (price != null && billing != null) {
            out.value(TelemetryNames.COST, price.doubleValue());
            out.text(TelemetryNames.CURRENCY, billing.currency());
        }
    }

    private static void addUpstream(Upstream upstream, CappedAttributes out) {
        Integer attempts = upstream.attempts();
        out.value(TelemetryNames.UPSTREAM_ATTEMPTS, attempts == null ? null : attempts.longValue());
        out.text(TelemetryNames.CACHE_BREAKPOINT_PATH, upstream.cacheBreakpointPath());
        out.value(TelemetryNames.CACHE_STORED, upstream.cacheStored());
        upstream.phases().forEach((phase, duration) -> out.value(key(phase), duration.toMillis()));
    }

    private static AttributeKey<Long> key(Phase phase) {
        return switch (phase) {
            case CLIENT_BODY -> TelemetryNames.CLIENT_BODY_MS;
            case UPSTREAM_CONNECT -> TelemetryNames.UPSTREAM_CONNECT_MS;
            case UPSTREAM_HEADER -> TelemetryNames.UPSTREAM_HEADER_MS;
            case UPSTREAM_BODY -> TelemetryNames.UPSTREAM_BODY_MS;
        };
    }

    private static @Nullable String parentSpanId(String traceparent) {
        SpanContext parent = Span.fromContext(TelemetrySpanFactory.contextOf(traceparent.strip()))
                .getSpanContext();
        return parent.isValid() ? parent.getSpanId() : null;
    }
}
