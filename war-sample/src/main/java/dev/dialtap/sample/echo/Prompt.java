package dev.dialtap.sample.echo;

import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.Operation;
import dev.dialtap.sample.http.RequestBody;
import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a built-in deployment needs of a request.
 *
 * @param tokens the number of tokens in the whole request
 * @param question the tokens of the last user message, up to the answer's token limit
 * @param truncated whether that message was cut at the limit
 */
record Prompt(long tokens, List<String> question, boolean truncated, boolean stream, boolean background) {
    private static final int MAX_ANSWER_TOKENS = 256;
    private static final int MAX_REQUEST_BYTES = 8 << 20;
    private static final Pattern TOKEN = Pattern.compile("\\s{0,32}+\\S{1,32}");
    // A parsed request takes several times its size, so only a few exist at once.
    private static final Semaphore PARSERS = new Semaphore(2);

    /** Parses the body, applies {@code reading}, whose result should be small, and releases the body. */
    static <T> T parse(RequestBody body, Function<JsonObject, T> reading) {
        if (body.length() > MAX_REQUEST_BYTES) {
            throw GatewayException.tooLarge(MAX_REQUEST_BYTES);
        }
        PARSERS.acquireUninterruptibly();
        try (body) {
            if (JsonText.parse(body.open()).orElse(null) instanceof JsonObject request) {
                return reading.apply(request);
            }
            throw GatewayException.badRequest("The request body is not a JSON object");
        } finally {
            PARSERS.release();
        }
    }

    static Prompt of(Operation operation, JsonObject request) {
        boolean responses = operation != Operation.CHAT && !operation.isAnthropic();
        String member = responses ? "input" : "messages";
        JsonValue conversation = request.get(member);
        if (!(conversation instanceof JsonArray || (responses && conversation instanceof JsonString))) {
            throw GatewayException.badRequest("The request has no list of '" + member + "'");
        }
        long tokens = Stream.of(member, "system", "instructions")
                .map(request::get)
                .flatMap(Prompt::texts)
                .flatMap(Prompt::tokensOf)
                .count();
        int limit = Stream.of("max_completion_tokens", "max_output_tokens", "max_tokens")
                .map(request::get)
                .filter(JsonNumber.class::isInstance)
                .mapToInt(most -> Math.max(0, (int) ((JsonNumber) most).doubleValue()))
                .reduce(MAX_ANSWER_TOKENS, Math::min);
        List<String> question = texts(lastOfUser(conversation))
                .flatMap(Prompt::tokensOf)
                .limit(limit + 1L)
                .toList();
        boolean truncated = question.size() > limit;
        return new Prompt(
                tokens,
                truncated ? question.subList(0, limit) : question,
                truncated,
                request.getBoolean("stream", false),
                request.getBoolean("background", false));
    }

    /** A token here is a word with the space before it. */
    static Stream<String> tokensOf(String text) {
        return TOKEN.matcher(text).results().map(MatchResult::group);
    }

    private static JsonValue lastOfUser(JsonValue conversation) {
        return conversation instanceof JsonArray messages
                ? messages.stream()
                        .filter(item -> item instanceof JsonObject message
                                && message.getString("role", "").equals("user"))
                        .reduce(JsonValue.NULL, (earlier, later) -> later)
                : conversation;
    }

    private static Stream<String> texts(@Nullable JsonValue value) {
        List<String> texts = new ArrayList<>();
        gather(value, texts);
        return texts.stream();
    }

    private static void gather(@Nullable JsonValue value, List<String> texts) {
        if (value instanceof JsonString text) {
            texts.add(text.getString());
        } else if (value instanceof JsonArray parts) {
            parts.forEach(part -> gather(part, texts));
        } else if (value instanceof JsonObject part) {
            gather(part.getOrDefault("content", part.get("text")), texts);
        }
    }
}
