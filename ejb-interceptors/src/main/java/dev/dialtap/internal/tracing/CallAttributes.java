package dev.dialtap.internal.tracing;

import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.Question;
import dev.dialtap.api.Phase;
import dev.dialtap.api.Usage;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code gen_ai.*} and {@code dial.*} attributes of a call. No text of the caller's gets here but names and ids. */
final class CallAttributes {
    private static final Pattern TRACEPARENT =
            Pattern.compile("(?!ff)([0-9a-f]{2})-(?!0{32})[0-9a-f]{32}-(?!0{16})([0-9a-f]{16})-[0-9a-f]{2}(-.*)?");

    private CallAttributes() {}

    /** What is known while the call is open. */
    static Attributes soFar(Question question, @Nullable String incomingTraceparent) {
        CappedAttributes out = new CappedAttributes();
        addQuestion(question, incomingTraceparent, out);
        return out.build();
    }

    static Attributes of(CallResult result, @Nullable String incomingTraceparent, boolean withOutcome) {
        CappedAttributes out = new CappedAttributes();
        addQuestion(
                new Question(result.route(), result.entry().headers().sessionId(), result.request()),
                incomingTraceparent,
                out);
        if (isModelCall(result)) {
            out.text(TelemetryNames.PROVIDER_NAME, TelemetryNames.PROVIDER);
            addAnswer(result, out);
            addUsage(result.entry().charges().usage(), out);
        }
        out.text(
                TelemetryNames.ERROR_TYPE,
                withOutcome ? result.entry().response().outcome().errorType() : null);
        addUpstream(result.upstream(), out);
        return out.build();
    }

    /** An LLM API was called, or the application stated usage. */
    static boolean isModelCall(CallResult result) {
        return result.route() != null || result.entry().charges().usage() != null;
    }

    static String operation(Route route) {
        if (route.kind() == Route.Kind.COUNT_TOKENS) {
            return "count_tokens";
        }
        return switch (route.api()) {
            case OPENAI_CHAT_COMPLETIONS, ANTHROPIC_MESSAGES -> "chat";
            case OPENAI_EMBEDDINGS -> "embeddings";
            case OPENAI_RESPONSES -> route.kind() == Route.Kind.FETCH ? "fetch_response" : "generate_content";
        };
    }

    private static void addQuestion(Question question, @Nullable String traceparent, CappedAttributes out) {
        out.text(TelemetryNames.CONVERSATION_ID, question.sessionId());
        out.text(TelemetryNames.PARENT_SPAN_ID, traceparent == null ? null : parentSpanId(traceparent));
        Route route = question.route();
        if (route == null) {
            return;
        }
        RequestParameters request = question.request();
        Long topK = request.topK();
        out.text(TelemetryNames.OPERATION, operation(route));
        out.text(TelemetryNames.PROVIDER_NAME, TelemetryNames.PROVIDER);
        out.text(TelemetryNames.API, route.api().name().toLowerCase(Locale.ROOT));
        out.text(TelemetryNames.REQUEST_MODEL, request.model());
        out.value(TelemetryNames.STREAM, request.stream());
        out.value(TelemetryNames.MAX_TOKENS, request.maxTokens());
        out.value(TelemetryNames.TEMPERATURE, request.temperature());
        out.value(TelemetryNames.TOP_P, request.topP());
        out.value(TelemetryNames.TOP_K, topK == null ? null : topK.doubleValue());
        out.value(TelemetryNames.CHOICE_COUNT, request.choiceCount());
        out.value(TelemetryNames.FREQUENCY_PENALTY, request.frequencyPenalty());
        out.value(TelemetryNames.PRESENCE_PENALTY, request.presencePenalty());
        out.value(TelemetryNames.SEED, request.seed());
        out.text(TelemetryNames.REASONING_LEVEL, request.reasoningLevel());
        out.text(TelemetryNames.PREVIOUS_RESPONSE_ID, request.previousResponseId());
        out.text(TelemetryNames.OUTPUT_TYPE, request.outputType());
        out.texts(TelemetryNames.ENCODING_FORMATS, request.encodingFormats());
    }

    private static void addAnswer(CallResult result, CappedAttributes out) {
        ResponseMetadata response = result.response();
        Outcome outcome = result.entry().response().outcome();
        Duration firstChunk = result.timing().firstChunk();
        out.text(TelemetryNames.RESPONSE_ID, response.id());
        out.text(TelemetryNames.RESPONSE_MODEL, response.model());
        out.text(TelemetryNames.RESPONSE_STATUS, response.status() != null ? response.status() : impliedStatus(outcome));
        out.texts(TelemetryNames.FINISH_REASONS, response.finishReasons());
        out.value(TelemetryNames.TIME_TO_FIRST_CHUNK, firstChunk == null ? null : GenAiMetrics.seconds(firstChunk));
    }

    /** Only the Responses API states a status. For the others DIAL Core has these two, and an abort implies neither. */
    private static @Nullable String impliedStatus(Outcome outcome) {
        return switch (outcome.status()) {
            case COMPLETED -> "completed";
            case FAILED -> "failed";
            case INCOMPLETE, ABORTED -> null;
        };
    }

    private static void addUsage(@Nullable Usage usage, CappedAttributes out) {
        if (usage == null) {
            return;
        }
        Long input = usage.promptTokens();
        Long output = usage.completionTokens();
        out.value(TelemetryNames.INPUT_TOKENS, input);
        out.value(TelemetryNames.OUTPUT_TOKENS, output);
        out.value(TelemetryNames.CACHE_READ_TOKENS, usage.cachedTokens());
        out.value(TelemetryNames.CACHE_WRITE_TOKENS, usage.cacheWriteTokens());
        out.value(TelemetryNames.REASONING_TOKENS, usage.reasoningTokens());
        Long total = usage.totalTokens();
        out.value(
                TelemetryNames.TOTAL_TOKENS,
                total == null && input != null && output != null ? Long.valueOf(input + output) : total);
    }

    private static void addUpstream(CallResult.Upstream upstream, CappedAttributes out) {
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
        Matcher parts = TRACEPARENT.matcher(traceparent.strip());
        // Only a later version may have more fields.
        return parts.matches() && (parts.group(3) == null || !parts.group(1).equals("00")) ? parts.group(2) : null;
    }
}
