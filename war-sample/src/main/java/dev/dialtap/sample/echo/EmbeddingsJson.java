package dev.dialtap.sample.echo;

import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.JsonText;
import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers OpenAI Embeddings with vectors that mean nothing, but are the same for the same input. */
final class EmbeddingsJson {
    private static final int DIMENSIONS = 8;
    private static final int MAX_INPUTS = 2_048;

    private EmbeddingsJson() {}

    static String answer(String model, JsonObject request) {
        boolean base64 = request.getString("encoding_format", "").equals("base64");
        List<JsonValue> inputs = inputs(request.get("input"));
        String data = IntStream.range(0, inputs.size())
                .mapToObj(index -> """
                {"object":"embedding","index":%s,"embedding":%s}""".formatted(index, vector(inputs.get(index), base64)))
                .collect(Collectors.joining(","));
        long tokens = inputs.stream().mapToLong(EmbeddingsJson::tokens).sum();
        return """
                {"object":"list","data":[%s],"model":%s,"usage":{"prompt_tokens":%s,"total_tokens":%s}}""".formatted(data, JsonText.quote(model), tokens, tokens);
    }

    private static List<JsonValue> inputs(@Nullable JsonValue input) {
        if (input instanceof JsonString) {
            return List.of(input);
        }
        if (input instanceof JsonArray list && !list.isEmpty()) {
            // A list of numbers is one text, already cut into tokens.
            List<JsonValue> inputs = list.get(0) instanceof JsonNumber ? List.of(input) : list;
            if (inputs.size() <= MAX_INPUTS) {
                return inputs;
            }
        }
        throw GatewayException.badRequest("'input' must be a text or a list of 1 to " + MAX_INPUTS + " texts");
    }

    private static long tokens(JsonValue input) {
        if (input instanceof JsonString text) {
            return Prompt.tokensOf(text.getString()).count();
        }
        return input instanceof JsonArray numbers ? numbers.size() : 0;
    }

    private static String vector(JsonValue input, boolean base64) {
        Random random = new Random(input.hashCode());
        float[] vector = new float[DIMENSIONS];
        for (int index = 0; index < DIMENSIONS; index++) {
            vector[index] = random.nextFloat(-1, 1);
        }
        ByteBuffer packed = ByteBuffer.allocate(DIMENSIONS * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        packed.asFloatBuffer().put(vector);
        return base64 ? JsonText.quote(Base64.getEncoder().encodeToString(packed.array())) : Arrays.toString(vector);
    }
}
