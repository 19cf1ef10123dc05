package dev.dialtap.internal.protocol;

import dev.dialtap.internal.body.ByteSink;
import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonObject;
import dev.dialtap.internal.json.JsonScanner;
import dev.dialtap.internal.json.JsonTreeBuilder;
import dev.dialtap.internal.json.LeadingWhitespace;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.LlmApi;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a request's parameters as its bytes pass. It keeps no copy of the body, and no input makes it throw. */
public final class RequestReader implements ByteSink {
    private final LeadingWhitespace preamble = new LeadingWhitespace();
    private final JsonTreeBuilder selection;
    private final JsonScanner skimmer;

    public RequestReader(LlmApi api) {
        selection = new JsonTreeBuilder(LlmProtocol.of(api).requestShape());
        skimmer = new JsonScanner(selection);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int from = preamble.skip(bytes, offset, offset + length);
        skimmer.write(bytes, from, offset + length - from);
    }

    /** Whether the body begins as a JSON object. */
    public boolean isReadable() {
        return selection.root() instanceof JsonObject
                && !(skimmer.isMalformed() && selection.root().isBlank());
    }

    /** The parameters so far; of a body that is malformed or stops early, those that came before that point. */
    public RequestParameters finish() {
        Json request = selection.root();
        Json outputConfig = request.get("output_config");
        Json maxTokens = request.get("max_completion_tokens")
                .or(request.get("max_output_tokens"))
                .or(request.get("max_tokens"));
        Json effort = request.get("reasoning_effort")
                .or(request.get("reasoning").get("effort"))
                .or(outputConfig.get("effort"));
        Json format = request.get("response_format")
                .or(request.get("text").get("format"))
                .or(outputConfig.get("format"))
                .or(request.get("output_format"));
        String encoding = request.get("encoding_format").text();
        return new RequestParameters(
                request.get("model").text(),
                request.get("stream").flag(),
                request.get("background").flag(),
                maxTokens.wholeNumber(),
                finite(request.get("temperature")),
                finite(request.get("top_p")),
                request.get("top_k").wholeNumber(),
                request.get("n").wholeNumber(),
                finite(request.get("frequency_penalty")),
                finite(request.get("presence_penalty")),
                request.get("seed").wholeNumber(),
                effort.text(),
                request.get("previous_response_id").text(),
                outputType(format),
                encoding == null ? List.of() : List.of(encoding));
    }

    private static @Nullable Double finite(Json value) {
        BigDecimal number = value.number();
        double approximation = number == null ? Double.NaN : number.doubleValue();
        return Double.isFinite(approximation) ? approximation : null;
    }

    private static @Nullable String outputType(Json format) {
        return switch (requireNonNullElse(format.get("type").text(), "")) {
            case "text" -> "text";
            case "json_object", "json_schema" -> "json";
            default -> null;
        };
    }
}
