package dev.dialtap.it.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.assistant.Assistant;
import dev.dialtap.it.support.Apps;
import dev.dialtap.it.support.Client;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.ServerPlan;
import dev.dialtap.it.support.Upstream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A chat that has only the dependency and the setting: no descriptor, and no feature that it does not use itself. */
class WebSocketChatIT {
    private static final Upstream OLLAMA = new Upstream();
    private static final String TOOL_CALL = """
            {"model":"llama3.2","message":{"role":"assistant","content":"","tool_calls":[{"function":{"name":"nextTrain","arguments":{"arg0":"Oslo"}}}]},"done":false}
            """;
    private static final String TEXT = """
            {"model":"llama3.2","message":{"role":"assistant","content":"%s"},"done":false}
            """;
    private static final String DONE = """
            {"model":"llama3.2","message":{"role":"assistant","content":""},"done":true,"done_reason":"stop","prompt_eval_count":%d,"eval_count":%d}
            """;
    private static final List<String> START_AND_TOOL_LOOP = List.of(
            "outbound all-minilm completed 4+0",
            "outbound llama3.2 completed 160+18",
            "outbound llama3.2 completed 195+7");

    @RegisterExtension
    static final Liberty SERVER = plan("websocket-chat").server();

    private final Semaphore mayFinish = new Semaphore(0);

    @AfterAll
    static void closeUpstream() {
        OLLAMA.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"war", "ear"})
    void eachCallOfAToolLoopGetsAnExactEntry(String packaging) throws IOException {
        if (packaging.equals("ear")) {
            switchOnInServerXml();
        }
        deploy(SERVER, packaging, Jars.langChain4j());
        EntryLog log = SERVER.log("log/" + packaging + ".log");

        assertThat(ask(SERVER, "/" + packaging + "/chat")).isEqualTo("It leaves at 9:15.\n");
        assertThat(ask(SERVER, "/" + packaging + "/members?chat-7")).isEqualTo("It leaves at 9:15.\n");

        List<JsonNode> anonymous = log.await("", 3);
        assertThat(anonymous)
                .extracting(WebSocketChatIT::summary)
                .containsExactlyInAnyOrderElementsOf(START_AND_TOOL_LOOP);
        assertThat(anonymous)
                .noneMatch(entry -> entry.has("execution_path"))
                .anyMatch(entry -> entry.path("assembled_response").asText().contains("nextTrain"))
                .anyMatch(entry -> entry.path("assembled_response").asText().contains("It leaves at 9:15.")
                        && entry.at("/request/body").asText().contains("9:15 to Oslo"));
        assertThat(log.await("chat-7", 2)).allSatisfy(entry -> {
            assertThat(entry.at("/project/id").asText()).isEqualTo("atlas");
            assertThat(entry.path("bodies_omitted").asText()).isEqualTo("secured");
        });

        SERVER.undeploy(packaging + "." + packaging);
        assertThat(log.entries()).hasSize(5);
        assertThat(SERVER.console()).doesNotContain("[ERROR", "[WARNING");
        Patience.until("the module's threads have ended")
                .until(() -> !SERVER.jcmd("Thread.print").contains("\"dialtap"));
    }

    @Test
    void anOlderLangChain4jIsToldWhichClientToTake() throws IOException {
        try (Liberty server = plan("older-langchain4j")
                .jvm("-Dlangchain4j.http.clientBuilderFactory=dev.dialtap.langchain4j.TappedHttpClientBuilderFactory")
                .server()
                .start()) {
            deploy(server, "older", Jars.olderLangChain4j());

            assertThat(ask(server, "/older/chat")).isEqualTo("It leaves at 9:15.\n");
            assertThat(server.log("log/older.log").await("", 3))
                    .extracting(WebSocketChatIT::summary)
                    .containsExactlyInAnyOrderElementsOf(START_AND_TOOL_LOOP);
        }
    }

    private static ServerPlan plan(String name) {
        return ServerPlan.empty(name, "cdi-4.0", "mpConfig-3.1", "websocket-2.1", "enterpriseBeansLite-4.0");
    }

    /** An EAR's features are checked before its WAR's settings can be read. */
    private static void switchOnInServerXml() throws IOException {
        int before = SERVER.console().length();
        Path staged = Files.writeString(
                SERVER.folder().resolve("outbound.xml"),
                "<server><variable name='analytics.outboundCalls' value='true'/></server>");
        Files.move(staged, SERVER.folder().resolve("configDropins/overrides/outbound.xml"));
        SERVER.awaitConsole(before, "CWWKG001[78]I");
    }

    private void deploy(Liberty server, String name, List<File> langChain4j) throws IOException {
        OLLAMA.on(name, (exchange, request) -> {
            if (exchange.getRequestURI().getPath().endsWith("/api/embed")) {
                Upstream.answer(
                        exchange, "{\"model\":\"all-minilm\",\"embeddings\":[[0.5,0.25]],\"prompt_eval_count\":4}");
            } else if (request.contains("9:15 to Oslo")) {
                Upstream.stream(exchange, TEXT.formatted("It leaves"));
                mayFinish.acquire();
                Upstream.stream(exchange, TEXT.formatted(" at 9:15.") + DONE.formatted(195, 7));
            } else {
                Upstream.stream(exchange, TOOL_CALL + DONE.formatted(160, 18));
            }
        });
        String settings = "analytics.outboundCalls=true\nanalytics.logFile=log/%s.log\nollama.url=%s"
                .formatted(name, OLLAMA.url(name));
        WebArchive war = ShrinkWrap.create(WebArchive.class, name + ".war")
                .addPackage(Assistant.class.getPackage())
                .addAsResource(new StringAsset(settings), "META-INF/microprofile-config.properties")
                .addAsLibraries(langChain4j.toArray(File[]::new))
                .addAsLibrary(Jars.extra("langchain4j"));
        assertThat(server.deploy(name.equals("ear") ? Apps.ear(name, war) : Apps.alone(war)))
                .contains("CWWKZ0001I");
    }

    /** The model holds the rest of its answer back until the first words have reached the browser. */
    private String ask(Liberty server, String path) {
        AtomicReference<String> answer = new AtomicReference<>("");
        WebSocket.Listener collecting = new WebSocket.Listener() {
            @Override
            public CompletionStage<?> onText(WebSocket socket, CharSequence piece, boolean last) {
                if (answer.updateAndGet(text -> text + piece).equals("It leaves")) {
                    mayFinish.release();
                }
                socket.request(1);
                return null;
            }
        };
        WebSocket socket = Client.HTTP
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://localhost:" + server.port() + path), collecting)
                .join();
        socket.sendText("When is the next train to Oslo?", true).join();
        String whole = Patience.until("the answer's end").until(answer::get, text -> text.endsWith("\n"));
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
        return whole;
    }

    private static String summary(JsonNode entry) {
        return "%s %s %s %d+%d"
                .formatted(
                        entry.path("direction").asText(),
                        entry.path("deployment").asText(),
                        entry.at("/outcome/status").asText(),
                        entry.at("/token_usage/prompt_tokens").asInt(),
                        entry.at("/token_usage/completion_tokens").asInt());
    }
}
