package dev.dialtap.it.outbound;

import static dev.dialtap.it.support.EntryLog.CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.assistant.Assistant;
import dev.dialtap.it.caller.Library;
import dev.dialtap.it.caller.Transport;
import dev.dialtap.it.plain.AssistantServlet;
import dev.dialtap.it.plain.LoopServlet;
import dev.dialtap.it.plain.SocketServlet;
import dev.dialtap.it.support.Apps;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.Ports;
import dev.dialtap.it.support.Upstream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every client under the agent: alone, together with its adapter, and in applications where DialTap is off or absent. */
class AgentIT {
    @AutoClose
    static final Upstream MODELS = new Upstream();

    @RegisterExtension
    static final Liberty SERVER = Callers.plan("agent").withAgent().server();

    private final String chat = UUID.randomUUID().toString();
    private final List<String> received = new CopyOnWriteArrayList<>();
    private String base = MODELS.url(chat);

    @BeforeAll
    static void deploy() throws IOException {
        MODELS.on("ollama", MockOllama.script(() -> {}));
        Callers.deploy(SERVER, Apps.alone(war("alone", Callers.ON)));
        Callers.deploy(SERVER, Apps.ear("both", Callers.withAdapters(war("both", Callers.ON))));
        Callers.deploy(SERVER, Apps.alone(war("off")));
        Callers.deploy(SERVER, Apps.war("without", "", "", List.of(Callers.ON)).addClass(LoopServlet.class));
    }

    @BeforeEach
    void answerAsAModel() {
        MODELS.on(chat, (exchange, request) -> {
            Map<String, List<String>> headers = new TreeMap<>(exchange.getRequestHeaders());
            received.add(exchange.getRequestURI() + " " + headers + " " + request);
            MockModel.answer(exchange, request);
        });
    }

    @AfterAll
    static void consoleHasNoUnexpectedMessages() {
        assertThat(SERVER.console()).doesNotContain("DialTap");
        assertThat(SERVER.log("log/off.log").entries()).noneMatch(entry -> entry.has("direction"));
        assertThat(SERVER.log("log/without.log").file()).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource
    void withTheAgentAloneACallIsUnchangedAndHasOneEntry(Library library) {
        String path = "/api/ask/" + library + "?untapped=true";

        assertThat(get("alone", path)).contains("north").isEqualTo(get("off", path));

        assertThat(received.get(0)).isEqualTo(received.get(1));

        JsonNode entry = billedOnce("alone");
        assertThat(entry.at("/project/id").asText()).isEqualTo("atlas");
    }

    @ParameterizedTest
    @EnumSource(names = {"OPENAI_ASYNC", "ANTHROPIC_ASYNC"})
    void anAsynchronousStreamIsBilledToItsCaller(Library library) {
        assertThat(get("alone", "/api/ask/" + library + "?untapped=true&streamed=true"))
                .contains("north");

        assertThat(billedOnce("alone").at("/project/id").asText()).isEqualTo("atlas");
    }

    /** Of the SDKs, only openai-java runs these stages on OkHttp's thread. */
    @Test
    void aRequestFromAStageOfAnSdksFutureIsNotBilledToTheFirstCaller() {
        get("alone", "/api/ask/OPENAI_ASYNC?untapped=true&shared=true");

        assertThat(outbound("alone", 2))
                .extracting(entry -> entry.at("/project/id").asText())
                .containsExactlyInAnyOrder("atlas", "");
    }

    @ParameterizedTest
    @EnumSource
    void withBothAgentAndAdapterACallHasOneEntry(Library library) {
        assertThat(get("both", "/api/ask/" + library + "?untapped=false")).contains("north");

        assertThat(billedOnce("both").at("/project/id").asText()).isEqualTo("atlas");
    }

    static Stream<Arguments> layers() {
        return Stream.of("own", "langchain4j")
                .flatMap(outer -> Stream.of(Transport.values())
                        .flatMap(inner -> Stream.of(
                                        "untapped=true",
                                        "untapped=false",
                                        "untapped=true&hop=true",
                                        "untapped=false&hop=true")
                                .map(way -> Arguments.of("/api/layers/" + outer + "/" + inner + "?" + way))));
    }

    @ParameterizedTest
    @MethodSource("layers")
    void twoTappedLayersGiveOneChildEntry(String path) {
        assertThat(get("both", path)).contains("north");

        assertThat(billedOnce("both").at("/chat/id").asText()).isEqualTo(chat);
    }

    @ParameterizedTest
    @EnumSource
    void twoTappedLayersGiveOneEntryForARefusedConnection(Transport transport) {
        base = "http://localhost:" + Ports.free();

        assertThat(get("both", "/api/layers/own/" + transport + "?untapped=true"))
                .isEqualTo("threw");

        assertThat(outbound("both", 1).get(0).at("/response/status").asInt()).isEqualTo(502);
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "LANGCHAIN4J",
                "LANGCHAIN4J_ASYNC",
                "OPENAI",
                "OPENAI_ASYNC",
                "ANTHROPIC",
                "ANTHROPIC_ASYNC",
                "GOOGLE"
            })
    void eachAttemptOfARetriedCallHasItsEntryAndItsParent(Library library) {
        AtomicInteger attempts = new AtomicInteger();
        MODELS.on(chat, (exchange, request) -> {
            if (attempts.incrementAndGet() == 1) {
                MockModel.refuse(exchange, 429, "Slow down");
            } else {
                MockModel.answer(exchange, request);
            }
        });

        assertThat(get("alone", "/api/ask/" + library + "?untapped=true&retries=1"))
                .isEqualTo("Go north");

        assertThat(outbound("alone", 2))
                .allSatisfy(
                        entry -> assertThat(entry.at("/project/id").asText()).isEqualTo("atlas"))
                .allMatch(entry -> entry.at("/trace").has("core_parent_span_id"))
                .extracting(entry -> entry.at("/response/status").asInt())
                .containsExactly(429, 200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"alone", "both"})
    void aToolLoopKeepsItsParent(String app) {
        assertThat(post(app, "/assistant/v1/chat/completions")).isEqualTo(MockOllama.ANSWER);

        assertThat(childrenOfTheRequest(app))
                .extracting(MockOllama::summary)
                .containsExactlyInAnyOrderElementsOf(MockOllama.TOOL_LOOP);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "okhttp"})
    void aRequestFromACallbackKeepsItsParentAndOtherTrafficAndApplicationsAreLeftAlone(String client) {
        String loop = "/loop/v1/chat/completions?client=" + client + "&url=" + base;

        assertThat(post("without", loop + "/v1/chat/completions")).contains("north");
        assertThat(SERVER.client().post("/alone" + loop + "/search", "{}").body())
                .contains("north");
        assertThat(post("alone", loop + "/v1/chat/completions")).contains("north");

        assertThat(childrenOfTheRequest("alone")).containsExactlyInAnyOrderElementsOf(outbound("alone", 2));
        assertThat(received.get(0)).isEqualTo(received.get(4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "okhttp"})
    void aCallOnAThreadWithAnotherApplicationsClassLoaderIsLoggedByItsOwnApplication(String client) {
        String loop = "/loop/v1/chat/completions?on=shared&client=" + client + "&url=" + base + "/v1/chat/completions";

        for (String app : List.of("alone", "without", "both")) {
            assertThat(post(app, loop)).contains("north");
        }

        assertThat(outbound("alone", 2)).hasSameSizeAs(outbound("both", 2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdk", "okhttp"})
    void aWebSocketToAVendorWorksAndIsFlaggedOnItsParent(String client) throws Exception {
        String url = "ws://api.openai.com/v1/realtime?model=" + client;
        try (WebSocketProxy vendor = new WebSocketProxy()) {
            String path = "/socket/v1/chat/completions?client=" + client + "&proxy="
                    + vendor.address().getPort();

            assertThat(post("alone", path + "&url=" + url)).isEqualTo(WebSocketProxy.GREETING);
        }

        assertThat(SERVER.log("log/alone.log").await(chat, 2))
                .filteredOn(entry -> entry.has("direction"))
                .singleElement()
                .returns("unknown_api", entry -> entry.at("/billing/unpriced").asText())
                .returns(client, entry -> entry.path("deployment").asText())
                .returns(true, entry -> entry.at("/trace").has("core_parent_span_id"));
    }

    @Test
    void oneStartupLineListsTheTappedClients() {
        assertThat(SERVER.messages().lines().filter(line -> line.contains("DialTap clients in alone")))
                .singleElement()
                .asString()
                .endsWith(
                        "Tapped: Jakarta REST client, java.net.http, LangChain4j, OkHttp, openai-java, anthropic-java, google-genai");
    }

    private static WebArchive war(String name, String... settings) {
        String[] all = Stream.concat(Stream.of(settings), Stream.of("ollama.url=" + MODELS.url("ollama")))
                .toArray(String[]::new);
        return Callers.withoutAdapters(name, Apps.INTERCEPTOR, Apps.LISTENER, all)
                .addClasses(LoopServlet.class, SocketServlet.class, AssistantServlet.class, Assistant.class);
    }

    private String get(String app, String path) {
        return SERVER.client()
                .get("/" + app + path + "&base=" + base, CHAT, chat)
                .body();
    }

    private String post(String app, String path) {
        return SERVER.client().post("/" + app + path, "{}", CHAT, chat).body();
    }

    private JsonNode billedOnce(String app) {
        JsonNode entry = outbound(app, 1).get(0);
        assertThat(entry.at("/token_usage/deployment_price").decimalValue()).isEqualByComparingTo("0.00012");
        assertThat(entry.path("assembled_response").asText()
                        + entry.path("bodies_omitted").asText())
                .containsAnyOf("Go north", "secured");
        return entry;
    }

    /** This test's outbound entries. Waits until no call is open, so that a duplicate cannot arrive later. */
    private List<JsonNode> outbound(String app, int count) {
        Patience.until("every call has been written")
                .until(() -> SERVER.client()
                        .get("/metrics?scope=application")
                        .body()
                        .lines()
                        .filter(line -> line.matches("dial_analytics_log_entries_(open|waiting)\\{.*"))
                        .allMatch(line -> line.endsWith(" 0.0")));
        return SERVER.log("log/" + app + ".log")
                .await(entry -> entry.at("/response/upstream_uri").asText().startsWith(base), count);
    }

    private List<JsonNode> childrenOfTheRequest(String app) {
        Map<Boolean, List<JsonNode>> byDirection = SERVER.log("log/" + app + ".log").await(chat, 3).stream()
                .collect(Collectors.partitioningBy(entry -> entry.has("direction")));
        JsonNode parent = byDirection.get(false).get(0).at("/trace/core_span_id");
        assertThat(byDirection.get(true))
                .allMatch(child -> child.at("/trace/core_parent_span_id").equals(parent));
        return byDirection.get(true);
    }
}
