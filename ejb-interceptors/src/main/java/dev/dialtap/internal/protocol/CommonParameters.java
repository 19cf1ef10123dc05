package dev.dialtap.internal.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.json.Json;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads request parameters under the names that OpenAI's and Anthropic's APIs use, and most others copy. */
public final class CommonParameters {
    private CommonParameters() {}

    public static RequestParameters read(Json request) {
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

    public static @Nullable Double finite(Json value) {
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
