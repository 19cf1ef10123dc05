package dev.dialtap.it.calls;

import static dev.dialtap.it.support.EntryLog.CHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.probe.Canned;
import dev.dialtap.it.support.Client;
import dev.dialtap.it.support.EntryLog;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One exact entry, however the resource answers or fails. */
class AnswersIT {
    private final Client client = Probes.client();
    private final EntryLog log = Probes.log();
    private final String chat = UUID.randomUUID().toString();

    @AfterAll
    static void noCallHasTwoEntries() {
        Probes.client().get("/gates/none", CHAT, "last of the answers");
        Probes.log().await("last of the answers");

        assertThat(Probes.log().entries())
                .extracting(entry -> entry.at("/trace/core_span_id").asText())
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "plain,200",
        "stage,200",
        "finished-stage,200",
        "suspended,201",
        "output,200",
        "staged-output,200",
        "sink,200",
        "closed-sink,200"
    })
    void everyWayOfAnsweringGivesTheSameEntry(String way, int status) {
        HttpResponse<String> response =
                client.post("/answers/" + way + "/chat/completions", Canned.QUESTION, CHAT, chat);

        JsonNode entry = log.await(chat);
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(entry.at("/response/status").asInt()).isEqualTo(status);
        assertThat(entry.at("/outcome/status").asText()).isEqualTo("completed");
        assertThat(entry.at("/token_usage/total_tokens").asInt()).isEqualTo(9);
        assertThat(entry.at("/deployment").asText()).isEqualTo("wren");
        assertThat(entry.at("/request/body").asText()).isEqualTo(Canned.QUESTION);
        assertThat(entry.at("/response/body").asText()).isEqualTo(response.body());
        assertThat(assembledText(entry)).isEqualTo("Süd-Ost");
        assertThat(entry.has("time_to_first_chunk_ms"))
                .isEqualTo(response.body().contains("data:"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"output", "staged-output", "sink"})
    void anEventReachesTheClientBeforeTheNextIsSent(String way) throws IOException {
        try (BufferedReader stream =
                lines(client.open("/answers/" + way + "/chat/completions?gate=" + chat, Canned.QUESTION, CHAT, chat))) {
            assertThat(stream.lines().filter(line -> line.contains("Süd-")).findFirst())
                    .isPresent();
            client.get("/gates/" + chat);
            assertThat(stream.lines()).anyMatch(line -> line.contains("usage"));
        }

        assertThat(assembledText(log.await(chat))).isEqualTo("Süd-Ost");
    }

    @ParameterizedTest
    @CsvSource({
        "throws,     500, failed,    java.lang.IllegalStateException",
        "mapped,     404, failed,    model_not_found",
        "stage,      500, failed,    java.lang.ArithmeticException",
        "timeout,    503, failed,    503",
        "empty/204,  204, completed, ''",
        "empty/429,  429, failed,    429",
        "midstream,  200, failed,    java.lang.UnsupportedOperationException",
        "unknown,    404, failed,    404"
    })
    void everyWayOfFailingGivesItsOutcome(String way, int status, String outcome, String errorType) {
        HttpResponse<String> response =
                client.post("/failures/" + way + "/chat/completions", Canned.QUESTION, CHAT, chat);

        JsonNode entry = log.await(chat);
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(entry.at("/response/status").asInt()).isEqualTo(status);
        assertThat(entry.at("/outcome/status").asText()).isEqualTo(outcome);
        assertThat(entry.at("/outcome/error_type").asText()).isEqualTo(errorType);
        assertThat(entry.has("token_usage")).isFalse();
        assertThat(entry.path("bodies_omitted").asText()).isEqualTo(status >= 400 ? "unauthenticated" : "");
    }

    @Test
    void anErrorInsideA200IsAFailure() {
        client.post(
                "/answers/mirror/v1/messages",
                "event: error\ndata: {\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\"}}\n\n",
                CHAT,
                chat);

        JsonNode entry = log.await(chat);
        assertThat(entry.at("/response/status").asText()).isEqualTo("200");
        assertThat(entry.get("outcome")).hasToString("{\"status\":\"failed\",\"error_type\":\"overloaded_error\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"endless-output", "endless-sink"})
    void aClientThatDisconnectsIsBilledForTheUsageSeenSoFar(String way) throws IOException {
        try (BufferedReader stream =
                lines(client.open("/failures/" + way + "/v1/messages", Canned.QUESTION, CHAT, chat))) {
            assertThat(stream.lines()
                            .filter(line -> line.contains("message_start"))
                            .findFirst())
                    .isPresent();
        }

        JsonNode entry = log.await(chat);
        assertThat(entry.at("/outcome/status").asText()).isEqualTo("aborted");
        assertThat(entry.at("/token_usage/prompt_tokens").asInt()).isEqualTo(25);
    }

    @ParameterizedTest
    @CsvSource({"blocking, BlockingWriteNotAllowedException", "excess, WriteBeyondContentLengthException"})
    void aWriteThatTheServerRefusesIsAFailureAndNoDisconnect(String way, String exception) {
        Probes.server().client().post("/probe/refused/" + way + "/chat/completions", Canned.QUESTION, CHAT, chat);

        JsonNode entry = log.await(chat);
        assertThat(entry.at("/outcome/error_type").asText()).endsWith(exception);
        assertThat(entry.at("/outcome/status").asText()).isEqualTo("failed");
    }

    @Test
    void aBodyThatTheApplicationNeverReadsIsLoggedAsEmpty() {
        client.post("/answers/unread/chat/completions", Canned.QUESTION, CHAT, chat);

        JsonNode entry = log.await(chat);
        assertThat(entry.at("/request/body").asText()).isEmpty();
        assertThat(entry.at("/token_usage/total_tokens").asInt()).isEqualTo(9);
    }

    @Test
    void aHeadKeepsItsStatusAndAPreflightHasNoEntry() {
        Client.send(client.request("/gates/none", CHAT, chat, "Access-Control-Request-Method", "GET")
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                .build());
        HttpResponse<String> head = Client.send(client.request("/gates/none", CHAT, chat)
                .method("HEAD", HttpRequest.BodyPublishers.noBody())
                .build());

        assertThat(head.statusCode()).isEqualTo(204);
        assertThat(log.await(chat).at("/request/method").asText()).isEqualTo("HEAD");
    }

    @Test
    void anEndpointThatIsNoLlmApiHasAnEntryWithEmptyBodies() {
        client.post("/answers/login", "password=canary-password", CHAT, chat);

        assertThat(log.await(chat).toString()).contains("\"body\":\"\"").doesNotContain("canary");
    }

    @Test
    void aBindingNamesTheApiAndTheDeployment() {
        client.post("/answers/bound", Canned.QUESTION, CHAT, chat);

        JsonNode entry = log.await(chat);
        assertThat(entry.at("/deployment").asText()).isEqualTo("by-binding");
        assertThat(entry.at("/request/body").asText()).isEqualTo(Canned.QUESTION);
        assertThat(entry.at("/token_usage/total_tokens").asInt()).isEqualTo(9);
    }

    @Test
    void aServletsReaderAndWriterAreCapturedExceptOutputBeforeAReset() {
        HttpResponse<String> response =
                Probes.server().client().post("/probe/servlet/chat/completions", Canned.QUESTION, CHAT, chat);

        JsonNode entry = log.await(chat);
        assertThat(entry.at("/request/body").asText()).isEqualTo(Canned.QUESTION);
        assertThat(entry.at("/response/body").asText())
                .isEqualTo(response.body())
                .isEqualTo(Canned.ANSWER);
    }

    @Test
    void binaryBytesPassUnchangedAndTheLineStaysValidUtf8() {
        byte[] body = {0, '\n', (byte) 0xFF, '"'};

        assertThat(mirror(body)).isEqualTo(body);
        assertThat(log.await(chat).at("/response/body").asText()).isEqualTo("\0\n\uFFFD\"");
    }

    @Test
    void aGzippedStreamIsReadAndPassesUntouched() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write((Canned.event(Canned.FIRST) + Canned.event(Canned.LAST)).getBytes(UTF_8));
        }

        assertThat(mirror(zipped.toByteArray(), "Answer-Encoding", "gzip")).isEqualTo(zipped.toByteArray());
        assertThat(assembledText(log.await(chat))).isEqualTo("Süd-");
    }

    @Test
    void concurrentAsynchronousCallsKeepTheirOwnSessionAndIds() {
        List<CompletableFuture<HttpResponse<String>>> calls = IntStream.range(0, 200)
                .mapToObj(index -> client.postAsync(
                        "/answers/" + (index % 3 == 0 ? "sink" : "stage") + "/chat/completions?n=" + index,
                        Canned.QUESTION,
                        CHAT,
                        chat,
                        index % 2 == 0 ? "x-session-id" : "x-other",
                        "s" + index))
                .toList();

        assertThat(log.await(chat, 200)).allSatisfy(entry -> {
            int index = Integer.parseInt(entry.at("/request/uri").asText().replaceAll(".*=", ""));
            assertThat(entry.at("/session/id").asText()).isEqualTo(index % 2 == 0 ? "s" + index : chat);
            assertThat(calls.get(index).join().headers().firstValue("X-DIAL-TRACE-ID"))
                    .contains(entry.at("/trace/trace_id").asText());
            assertThat(entry.at("/token_usage/total_tokens").asInt()).isEqualTo(9);
            assertThat(entry.at("/outcome/status").asText()).isEqualTo("completed");
        });
    }

    private byte[] mirror(byte[] body, String... headers) {
        HttpRequest request = client.request("/answers/mirror/chat/completions", headers)
                .header(CHAT, chat)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        return Client.send(request, HttpResponse.BodyHandlers.ofByteArray()).body();
    }

    private static BufferedReader lines(HttpResponse<InputStream> response) {
        return new BufferedReader(new InputStreamReader(response.body(), UTF_8));
    }

    private static String assembledText(JsonNode entry) {
        return EntryLog.json(entry.at("/assembled_response").asText())
                .at("/choices/0/message/content")
                .asText();
    }
}
