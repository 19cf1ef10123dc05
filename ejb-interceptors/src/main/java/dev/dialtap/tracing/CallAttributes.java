package dev.dialtap.tracing;

import dev.dialtap.api.Phase;
import dev.dialtap.api.Usage;
import dev.dialtap.call.CallResult;
import dev.dialtap.call.Outcome;
import dev.dialtap.call.Question;
import dev.dialtap.call.Route;
import dev.dialtap.wire.RequestSummary;
import dev.dialtap.wire.ResponseSummary;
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
            out.text(Names.PROVIDER_NAME, Names.PROVIDER);
            addAnswer(result, out);
            addUsage(result.entry().charges().usage(), out);
        }
        out.text(
                Names.ERROR_TYPE,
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
        out.text(Names.CONVERSATION_ID, question.sessionId());
        out.text(Names.PARENT_SPAN_ID, traceparent == null ? null : parentSpanId(traceparent));
        Route route = question.route();
        if (route == null) {
            return;
        }
        RequestSummary request = question.request();
        Long topK = request.topK();
        out.text(Names.OPERATION, operation(route));
        out.text(Names.PROVIDER_NAME, Names.PROVIDER);
        out.text(Names.API, route.api().name().toLowerCase(Locale.ROOT));
        out.text(Names.REQUEST_MODEL, request.model());
        out.value(Names.STREAM, request.stream());
        out.value(Names.MAX_TOKENS, request.maxTokens());
        out.value(Names.TEMPERATURE, request.temperature());
        out.value(Names.TOP_P, request.topP());
        out.value(Names.TOP_K, topK == null ? null : topK.doubleValue());
        out.value(Names.CHOICE_COUNT, request.choiceCount());
        out.value(Names.FREQUENCY_PENALTY, request.frequencyPenalty());
        out.value(Names.PRESENCE_PENALTY, request.presencePenalty());
        out.value(Names.SEED, request.seed());
        out.text(Names.REASONING_LEVEL, request.reasoningLevel());
        out.text(Names.PREVIOUS_RESPONSE_ID, request.previousResponseId());
        out.text(Names.OUTPUT_TYPE, request.outputType());
        out.texts(Names.ENCODING_FORMATS, request.encodingFormats());
    }

    private static void addAnswer(CallResult result, CappedAttributes out) {
        ResponseSummary response = result.response();
        Outcome outcome = result.entry().response().outcome();
        Duration firstChunk = result.timing().firstChunk();
        out.text(Names.RESPONSE_ID, response.id());
        out.text(Names.RESPONSE_MODEL, response.model());
        out.text(Names.RESPONSE_STATUS, response.status() != null ? response.status() : impliedStatus(outcome));
        out.texts(Names.FINISH_REASONS, response.finishReasons());
        out.value(Names.TIME_TO_FIRST_CHUNK, firstChunk == null ? null : GenAiMetrics.seconds(firstChunk));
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
        out.value(Names.INPUT_TOKENS, input);
        out.value(Names.OUTPUT_TOKENS, output);
        out.value(Names.CACHE_READ_TOKENS, usage.cachedTokens());
        out.value(Names.CACHE_WRITE_TOKENS, usage.cacheWriteTokens());
        out.value(Names.REASONING_TOKENS, usage.reasoningTokens());
        Long total = usage.totalTokens();
        out.value(
                Names.TOTAL_TOKENS,
                total == null && input != null && output != null ? Long.valueOf(input + output) : total);
    }

    private static void addUpstream(CallResult.Upstream upstream, CappedAttributes out) {
        Integer attempts = upstream.attempts();
        out.value(Names.UPSTREAM_ATTEMPTS, attempts == null ? null : attempts.longValue());
        out.text(Names.CACHE_BREAKPOINT_PATH, upstream.cacheBreakpointPath());
        out.value(Names.CACHE_STORED, upstream.cacheStored());
        upstream.phases().forEach((phase, duration) -> out.value(key(phase), duration.toMillis()));
    }

    private static AttributeKey<Long> key(Phase phase) {
        return switch (phase) {
            case CLIENT_BODY -> Names.CLIENT_BODY_MS;
            case UPSTREAM_CONNECT -> Names.UPSTREAM_CONNECT_MS;
            case UPSTREAM_HEADER -> Names.UPSTREAM_HEADER_MS;
            case UPSTREAM_BODY -> Names.UPSTREAM_BODY_MS;
        };
    }

    private static @Nullable String parentSpanId(String traceparent) {
        Matcher parts = TRACEPARENT.matcher(traceparent.strip());
        // Only a later version may have more fields.
        return parts.matches() && (parts.group(3) == null || !parts.group(1).equals("00")) ? parts.group(2) : null;
    }
}
