package dev.dialtap.it.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.it.support.Client;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.Upstream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The sample between a client and an upstream, either of which may misbehave. */
class RelayIT {
    private static final String PATH = "/openai/deployments/model/chat/completions";
    private static final String QUESTION = "{\"stream\":true,\"messages\":[]}";
    private static final String DELTA = "data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"Hi\"}}]}\n\n";
    private static final String ENDING = """
            data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":4,"completion_tokens":5,"total_tokens":9}}

            data: [DONE]

            """;

    private final Client client = Sample.server().client();
    private final EntryLog log = Sample.server().log();
    private final String chat = UUID.randomUUID().toString();
    private final String[] headers = {"Api-Key", "demo-key", EntryLog.CHAT, chat};
    private final CountDownLatch goOn = new CountDownLatch(1);

    @AfterEach
    void releaseTheUpstream() {
        goOn.countDown();
    }

    @Test
    void theFirstChunkArrivesBeforeTheUpstreamSendsTheSecond() throws IOException {
        Sample.UPSTREAM.on("model", (exchange, request) -> {
            Upstream.stream(exchange, DELTA);
            goOn.await();
            Upstream.stream(exchange, ENDING);
        });

        try (InputStream stream = client.open(PATH, QUESTION, headers).body()) {
            assertThat(stream.readNBytes(DELTA.length())).asString(UTF_8).isEqualTo(DELTA);
            goOn.countDown();
            assertThat(stream).hasContent(ENDING);
        }
        assertThat(log.await(chat).at("/response/body").asText()).isEqualTo(DELTA + ENDING);
    }

    @Test
    void theUpstreamGetsItsOwnKeyAndIsAskedForUsage() {
        CompletableFuture<String> received = new CompletableFuture<>();
        Sample.UPSTREAM.on("model", (exchange, request) -> {
            received.complete(exchange.getRequestHeaders().entrySet() + request);
            Upstream.stream(exchange, ENDING);
        });

        client.post(PATH, QUESTION, headers);

        assertThat(received.join())
                .contains("upstream-key", "\"include_usage\":true")
                .doesNotContain("demo-key");
        assertThat(log.await(chat).at("/request/body").asText()).isEqualTo(QUESTION);
    }

    @Test
    void usageThatComesAfterTheClientLeftIsStillBilled() throws IOException {
        Sample.UPSTREAM.on("model", (exchange, request) -> {
            Upstream.stream(exchange, DELTA);
            goOn.await();
            // Far more than socket buffers hold, so a write to the client fails before the usage comes.
            Upstream.stream(exchange, (":" + "x".repeat(10_000) + "\n").repeat(1_000));
            Upstream.stream(exchange, ENDING);
        });

        client.open(PATH, QUESTION, headers).body().close();
        goOn.countDown();

        assertThat(log.await(chat).at("/outcome/status").asText()).isEqualTo("aborted");
        assertThat(log.await(chat).at("/token_usage/total_tokens").asInt()).isEqualTo(9);
    }

    @Test
    void anUpstreamThatOutlastsTheDrainIsCutOff() throws IOException {
        CompletableFuture<IOException> cutOff = new CompletableFuture<>();
        Sample.UPSTREAM.on("model", (exchange, request) -> {
            try {
                while (goOn.getCount() > 0) {
                    Upstream.stream(exchange, DELTA);
                }
            } catch (IOException e) {
                cutOff.complete(e);
            }
        });

        client.open(PATH, QUESTION, headers).body().close();

        assertThat(cutOff).succeedsWithin(Patience.LIMIT);
        assertThat(log.await(chat).at("/outcome/status").asText()).isEqualTo("aborted");
        assertThat(log.await(chat).has("token_usage")).isFalse();
    }

    @Test
    void anUpstreamThatBreaksOffFailsTheCall() throws IOException {
        Sample.UPSTREAM.on("model", (exchange, request) -> {
            Upstream.stream(exchange, DELTA);
            goOn.await();
            throw new IOException();
        });

        try (InputStream stream = client.open(PATH, QUESTION, headers).body()) {
            goOn.countDown();
            assertThat(stream).hasContent(DELTA);
        }
        assertThat(log.await(chat).at("/outcome/error_type").asText()).isEqualTo("upstream_broken");
    }

    @Test
    void anUnreachableUpstreamGives502() {
        assertRefused(client.post(PATH.replace("model", "nowhere"), QUESTION, headers), 502, "upstream_unreachable");
    }

    @Test
    void aSilentUpstreamGives504() {
        Sample.UPSTREAM.on("model", (exchange, request) -> goOn.await());

        assertRefused(client.post(PATH, QUESTION, headers), 504, "upstream_timeout");
    }

    @Test
    void aRequestIsTakenUpToTheLimitAndGets413PastIt() {
        Sample.UPSTREAM.on("model", (exchange, request) -> Upstream.answer(exchange, "{}"));
        String largest = " ".repeat(Sample.MOST_REQUEST_BYTES - 2) + "{}";

        assertThat(client.post(PATH, largest, "Api-Key", "demo-key").statusCode())
                .isEqualTo(200);
        assertRefused(client.post(PATH, " " + largest, headers), 413, "request_too_large");
    }

    @Test
    void onlyItsMakerCanFetchAResponseAndTheFetchIsNotBilled() {
        HttpResponse<String> made =
                client.post("/openai/v1/responses", "{\"model\":\"echo\",\"input\":\"a b\"}", "Api-Key", "demo-key");
        String path =
                "/openai/v1/responses/" + EntryLog.json(made.body()).get("id").asText();

        assertThat(client.get(path, "Api-Key", "other-key").statusCode()).isEqualTo(404);
        assertThat(client.get(path, headers).body()).isEqualTo(made.body());
        assertThat(log.await(chat).has("token_usage")).isFalse();
    }

    private void assertRefused(HttpResponse<String> response, int status, String code) {
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(EntryLog.json(response.body()).at("/error/code").asText()).isEqualTo(code);
        assertThat(log.await(chat).at("/response/status").asText()).isEqualTo(Integer.toString(status));
        assertThat(log.await(chat).at("/outcome/status").asText()).isEqualTo("failed");
    }
}
