package dev.dialtap.sample.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.sample.Fixtures;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestBodyTest {
    private static final List<String> NAMES = List.of("model", "stream", "stream_options", "messages", "mo\"del", "é");
    private static final List<String> TEXTS = List.of("", "\"model\":\"x\"", "\\", "\\\"", "}]", "{[", ",:", "€ 😀\n");

    @Test
    void findsTheMembersThatAJsonParserFinds() throws IOException {
        Random random = new Random(7);
        for (int round = 0; round < 500; round++) {
            JsonObject request = object(random, 3);
            // The padding moves the members across the edge of a page.
            String text = " ".repeat(round % 5 == 0 ? RequestBody.PAGE - random.nextInt(60) : 0) + request;
            try (RequestBody body = Fixtures.body(text)) {
                for (String name : List.of("model", "stream", "stream_options")) {
                    assertThat(body.member(name))
                            .as(request::toString)
                            .isEqualTo(Optional.ofNullable(request.get(name)));
                }
                assertThat(body.open()).hasBinaryContent(text.getBytes(UTF_8));
            }
        }
    }

    @Test
    void keepsTheBytesOfAnyDamagedRequest() throws IOException {
        Random random = new Random(11);
        for (int round = 0; round < 2_000; round++) {
            StringBuilder text = new StringBuilder(object(random, 2).toString());
            text.setCharAt(random.nextInt(text.length()), "\"\\{}[],: u".charAt(random.nextInt(10)));
            text.setLength(1 + random.nextInt(text.length()));
            try (RequestBody body = Fixtures.body(text.toString())) {
                body.member("model").ifPresent(model -> assertThat(text).contains("model"));
                assertThat(body.open()).hasBinaryContent(text.toString().getBytes(UTF_8));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF{\"model\":\"m\"}",
                "\r\n{ \"model\"\t:\r\n\"m\" }\n",
                "{\"m\\u006fdel\":\"m\"}",
                "{\"model\":\"x\",\"model\":\"m\"}"
            })
    void readsTheModelHoweverItIsWritten(String text) throws IOException {
        assertThat(Fixtures.body(text).member("model")).isEqualTo(JsonText.parse("\"m\""));
    }

    @Test
    void findsTheModelAfterDeepNesting() throws IOException {
        assertThat(Fixtures.body("{\"a\":" + "[".repeat(100_000) + "]".repeat(100_000) + ",\"model\":\"m\"}")
                        .member("model"))
                .isEqualTo(JsonText.parse("\"m\""));
    }

    private static JsonObject object(Random random, int depth) {
        JsonObjectBuilder object = JsonText.object();
        for (int count = random.nextInt(5); count > 0; count--) {
            object.add(NAMES.get(random.nextInt(NAMES.size())), value(random, depth));
        }
        return object.build();
    }

    private static JsonValue value(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 4)) {
            case 0 ->
                JsonText.parse(JsonText.quote(TEXTS.get(random.nextInt(TEXTS.size()))))
                        .orElseThrow();
            case 1 -> List.of(JsonValue.TRUE, JsonValue.FALSE, JsonValue.NULL).get(random.nextInt(3));
            case 2 -> JsonText.array().add(value(random, depth - 1)).add(-1.5).build();
            default -> object(random, depth - 1);
        };
    }
}
