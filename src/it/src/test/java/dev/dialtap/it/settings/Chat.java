package dev.dialtap.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.Liberty;
import java.net.http.HttpResponse;

/** One chat call to the sample, with its entry. */
record Chat(HttpResponse<String> response, JsonNode entry) {
    static final String ECHO = "/openai/deployments/echo/chat/completions";
    static final String QUESTION = "{\"messages\": [{\"role\": \"user\", \"content\": \"Which way?\"}]}";

    static Chat withEcho(Liberty server, String... headers) {
        return of(server, ECHO, QUESTION, headers);
    }

    static Chat of(Liberty server, String path, String body, String... headers) {
        HttpResponse<String> response = server.client().post(path, body, headers);
        return new Chat(
                response,
                entryOf(server, response.headers().firstValue("X-DIAL-SPAN-ID").orElseThrow()));
    }

    static JsonNode entryOf(Liberty server, String spanId) {
        return server.log()
                .await(entry -> entry.at("/trace/core_span_id").asText().equals(spanId), 1)
                .get(0);
    }

    String text(String pointer) {
        return entry.at(pointer).asText();
    }

    void assertBilledWithoutBodies(String reason) {
        assertThat(text("/bodies_omitted")).isEqualTo(reason);
        assertThat(entry.findValues("body")).isEmpty();
        assertThat(entry.has("assembled_response")).isFalse();
        assertThat(entry.at("/token_usage/total_tokens").asInt())
                .isPositive()
                .isEqualTo(
                        EntryLog.json(response.body()).at("/usage/total_tokens").asInt());
    }
}
