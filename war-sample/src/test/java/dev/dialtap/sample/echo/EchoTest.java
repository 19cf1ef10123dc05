package dev.dialtap.sample.echo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.sample.Fixtures;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.Operation;
import dev.dialtap.sample.http.Upstream;
import dev.dialtap.sample.http.UpstreamResponse;
import jakarta.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EchoTest {
    private Instant now = Instant.EPOCH;
    private final Echo echo = new Echo(Duration.ZERO, () -> now);

    @Test
    void repeatsTheLastUserMessageAndCountsAllWords() throws IOException {
        JsonObject answer = ask(Operation.MESSAGES, """
                {"system":"Be brief","messages":[{"role":"user","content":"First"},{"role":"assistant","content":"Yes"},
                {"role":"user","content":[{"type":"text","text":"say \\"%s\\" €"}]}]}""");

        assertThat(answer.getJsonArray("content").getJsonObject(0).getString("text"))
                .isEqualTo("say \"%s\" €");
        assertThat(answer.get("usage")).hasToString("{\"input_tokens\":7,\"output_tokens\":3}");
    }

    @Test
    void stopsAtTheTokenLimit() throws IOException {
        JsonObject choice = ask(
                        Operation.CHAT, "{\"max_tokens\":2,\"messages\":[{\"role\":\"user\",\"content\":\"a b c\"}]}")
                .getJsonArray("choices")
                .getJsonObject(0);

        assertThat(choice.getJsonObject("message").getString("content")).isEqualTo("a b");
        assertThat(choice.getString("finish_reason")).isEqualTo("length");
    }

    @Test
    void endsABackgroundJobAfterASecond() throws IOException {
        JsonObject queued = ask(Operation.RESPONSES, "{\"input\":\"a b\",\"background\":true}");
        JsonObject early =
                json(echo.sendStored(Operation.FETCH_RESPONSE, queued.getString("id"), Upstream.Metadata.NONE));
        now = now.plusSeconds(1);
        JsonObject late =
                json(echo.sendStored(Operation.FETCH_RESPONSE, queued.getString("id"), Upstream.Metadata.NONE));

        assertThat(Stream.of(queued, early, late).map(state -> state.getString("status")))
                .containsExactly("queued", "in_progress", "completed");
        assertThat(late.getJsonObject("usage").getInt("total_tokens")).isEqualTo(4);
    }

    @Test
    void aCancelledJobStaysCancelled() throws IOException {
        String id = ask(Operation.RESPONSES, "{\"input\":\"a b\",\"background\":true}")
                .getString("id");
        echo.sendStored(Operation.CANCEL_RESPONSE, id, Upstream.Metadata.NONE).close();
        now = now.plusSeconds(1);

        assertThat(json(echo.sendStored(Operation.FETCH_RESPONSE, id, Upstream.Metadata.NONE))
                        .getString("status"))
                .isEqualTo("cancelled");
    }

    @ParameterizedTest
    @CsvSource({
        "CHAT,{oops,not a JSON object",
        "CHAT,[],not a JSON object",
        "MESSAGES,{},messages",
        "RESPONSES,{},input",
        "EMBEDDINGS,{\"input\":[]},input"
    })
    void saysWhatIsWrongWithARequest(Operation operation, String request, String cause) {
        assertThatThrownBy(() -> ask(operation, request))
                .isInstanceOf(GatewayException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void refusesDeepNesting() {
        assertThatThrownBy(
                        () -> ask(Operation.CHAT, "{\"messages\":" + "[".repeat(100_000) + "]".repeat(100_000) + "}"))
                .isInstanceOf(GatewayException.class);
    }

    private JsonObject ask(Operation operation, String request) throws IOException {
        return json(echo.send(new Upstream.Request(
                operation, Fixtures.body(request), List.of(), Upstream.Metadata.NONE, URI.create("/"))));
    }

    private static JsonObject json(UpstreamResponse answer) throws IOException {
        return JsonText.parse(new ByteArrayInputStream(answer.readAll(Duration.ofMinutes(1), 1 << 20)))
                .orElseThrow()
                .asJsonObject();
    }
}
