package dev.dialtap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Builds a line of the log. In the JSON that it is given, an apostrophe stands for a quote. */
public final class Line {
    public static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private static final AtomicLong IDS = new AtomicLong();

    private final ObjectNode entry = JSON.createObjectNode();

    private Line() {}

    /** A chat call of 10 and 2 tokens, without a price. */
    public static Line call(String project) {
        long id = IDS.incrementAndGet();
        return new Line()
                .text("apiType", "DialOpenAI")
                .text("project/id", project)
                .text("user/id", "")
                .tokens(10, 2)
                .text("deployment", "house")
                .text("assembled_response", "answer")
                .text("trace/trace_id", "%032x".formatted(id))
                .text("trace/core_span_id", "%016x".formatted(id))
                .text("request/method", "POST")
                .text("request/uri", "/openai/v1/chat/completions")
                .text("request/time", "2026-12-26T12:00:00.5")
                .text("request/body", "{\"prompt\":\"Where to?\"}")
                .text("response/status", "200")
                .text("response/body", "answer");
    }

    public Line price(String amount) {
        return json("token_usage/deployment_price", amount).json("token_usage/price", amount);
    }

    public Line tokens(long prompt, long completion) {
        return json("token_usage/prompt_tokens", Long.toString(prompt))
                .json("token_usage/completion_tokens", Long.toString(completion));
    }

    public Line text(String path, String value) {
        return set(path, entry.textNode(value));
    }

    public Line json(String path, String value) {
        try {
            return set(path, JSON.readTree(value.replace('\'', '"')));
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public Line without(String member) {
        entry.remove(member);
        return this;
    }

    @Override
    public String toString() {
        return entry + "\n";
    }

    public static byte[] bytes(Object... lines) {
        return Stream.of(lines)
                .map(Object::toString)
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    public static byte[] gzip(byte[] text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text);
        }
        return packed.toByteArray();
    }

    private Line set(String path, JsonNode value) {
        int slash = path.lastIndexOf('/');
        ObjectNode parent = slash < 0 ? entry : entry.withObject("/" + path.substring(0, slash));
        parent.set(path.substring(slash + 1), value);
        return this;
    }
}
