package dev.dialtap.it.compat;

import static dev.dialtap.it.compat.Gateway.KEY;
import static dev.dialtap.it.support.EntryLog.CHAT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.support.Client;
import dev.dialtap.it.support.OtlpReceiver;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.ServerPlan;
import dev.dialtap.it.support.Upstream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;

/**
 * Calls that bring out every member and outcome of an entry, and every metric. They run once on a release, to record
 * it, and then on each later module, so add to them but change none. Each call's chat id says what it is for.
 */
final class Traffic implements AutoCloseable {
    private static final String QUESTION = "{\"messages\":[{\"role\":\"user\",\"content\":\"Where to?\"}]}";
    private static final String STREAMED = "{\"stream\":true," + QUESTION.substring(1);
    private static final String EVENT = "data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"on \"}}]}\n\n";

    private final Models models = new Models();
    private final OtlpReceiver otlp = new OtlpReceiver();
    private final Release release;
    private final Path moduleJar;
    private final Gateway gateway;

    Traffic(Release release, Path moduleJar, String name) throws IOException {
        this.release = release;
        this.moduleJar = moduleJar;
        ServerPlan plan = models.plan(name).exportingTo(otlp).property("gateway.drainMs", 1);
        gateway = Gateway.start(plan);
    }

    /** The values in force with nothing set but the names of a price list and an identity provider. */
    SortedMap<String, String> defaults() throws IOException {
        deploy(Map.of("pricing.example.unit", "token", "identityProviders.example.issuerPattern", "example"));
        SortedMap<String, String> settings = new TreeMap<>();
        // The log's folder is the server's, and differs from run to run.
        String folder = gateway.server().folder().toRealPath() + "/";
        for (Map.Entry<String, JsonNode> setting :
                gateway.state().get("settings").properties()) {
            settings.put(setting.getKey(), setting.getValue().asText().replace(folder, ""));
        }
        gateway.undeploy();
        return settings;
    }

    /** Makes the calls, and gives the metrics that were exported for them: where, the name, the type and the unit. */
    SortedSet<String> run() throws IOException {
        deploy(Models.settings(
                "analytics.collectClaims", "true",
                "analytics.claimsAllowlist", "email",
                "analytics.collectHeaders", "true",
                "analytics.headersAllowlist", "content-type,x-job-title",
                "analytics.maxBodyBytes", "2048",
                "identityProviders.staff.userInfoEndpoint", "${gateway.deployments.odd.endpoint}/userinfo",
                "identityProviders.staff.loggingKey", "email",
                "identityProviders.staff.loggingSalt", "salt",
                "identityProviders.staff.userDisplayName", "name"));
        answered();
        failed();
        aborted();
        nested("tree");
        SortedSet<String> metrics = metrics();
        gateway.undeploy();

        deploy(Models.settings("analytics.collectBodies", "false"));
        gateway.chat("model", QUESTION, KEY, "bodies-disabled");
        gateway.startJob("model", "stopped", KEY, "job-stopped");
        gateway.undeploy();

        deploy(Models.settings(
                "analytics.maxPendingBodyHeapPercent", "0.0000001",
                "analytics.omittedBodies", "empty",
                "backgroundJob.jobTtlMs", "1",
                "backgroundJob.scanIntervalMs", "100"));
        // The parent's open call holds all the room there is.
        nested("bodies-over-budget");
        Patience.until("the room is free").until(gateway::isIdle);
        gateway.startJob("model", "expired", KEY, "job-expired");
        gateway.server().log().await("job-expired");
        gateway.undeploy();
        return metrics;
    }

    Gateway gateway() {
        return gateway;
    }

    @Override
    public void close() {
        gateway.close();
        models.close();
        otlp.close();
    }

    private void deploy(Map<String, String> settings) throws IOException {
        gateway.deploy(release.sampleOn(moduleJar, settings));
    }

    private void answered() {
        Client client = gateway.server().client();
        models.on("odd", (exchange, request) -> Upstream.answer(exchange, """
                {"sub":"u1","email":"ada@example.com","name":"Ada","groups":["staff"]}"""));
        client.post(
                "/openai/deployments/model/chat/completions?api-version=1&key=hidden",
                QUESTION,
                "Authorization",
                "Bearer opaque",
                "X-JOB-TITLE",
                "Engineer",
                "x-session-id",
                "s1",
                CHAT,
                "user");
        gateway.chat("model", QUESTION, Gateway.SECURED_KEY, "secured");
        gateway.chat("echo", STREAMED, KEY, "stream");
        post("/openai/v1/embeddings", "{\"model\":\"echo\",\"input\":\"Where to?\"}", "embeddings");
        post("/anthropic/v1/messages", "{\"model\":\"echo\",\"max_tokens\":9," + QUESTION.substring(1), "messages");

        gateway.startJob("model", "fetched", KEY, "job-fetched");
        models.end("fetched");
        gateway.fetch("fetched", KEY);
        gateway.server().log().await("job-fetched");

        models.on(
                "odd",
                (exchange, request) -> Upstream.answer(exchange, Models.job("r1", "incomplete", Models.JOB_USAGE)));
        post("/openai/v1/responses", "{\"model\":\"odd\",\"input\":\"Where to?\"}", "incomplete");
    }

    private void failed() {
        gateway.chat("model", QUESTION, "no-such-key", "unauthenticated");
        models.on("odd", (exchange, request) -> {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(429, 0);
            exchange.getResponseBody().write("{\"error\":{\"code\":\"rate_limit_exceeded\"}}".getBytes(UTF_8));
        });
        gateway.chat("odd", QUESTION, KEY, "refused");
        models.on("odd", (exchange, request) -> Upstream.stream(exchange, EVENT));
        gateway.chat("odd", STREAMED, KEY, "truncated");
    }

    private void aborted() throws IOException {
        CountDownLatch left = new CountDownLatch(1);
        models.on("odd", (exchange, request) -> {
            Upstream.stream(exchange, EVENT);
            left.await();
            // Liberty learns that a client has left only from a write that fails.
            for (int event = 0; event < 500_000; event++) {
                Upstream.stream(exchange, EVENT);
            }
        });
        try (InputStream answer = gateway.server()
                .client()
                .open("/openai/deployments/odd/chat/completions", STREAMED, "Api-Key", KEY, CHAT, "client-left")
                .body()) {
            answer.skipNBytes(1);
        } finally {
            left.countDown();
        }
        gateway.server().log().await("client-left");
    }

    private void nested(String chat) {
        models.on("agent", (exchange, request) -> {
            gateway.chat("model", QUESTION, Models.keyOf(exchange), chat);
            Upstream.answer(exchange, "{\"choices\":[]}");
        });
        gateway.chat("agent", QUESTION, KEY, chat);
        gateway.server().log().await(chat, 2);
    }

    private void post(String path, String body, String chat) {
        gateway.server().client().post(path, body, "Api-Key", KEY, CHAT, chat);
    }

    private SortedSet<String> metrics() {
        // The export that counts the last call comes after every instrument's first use, and the next one is whole.
        Patience.until("the calls have ended").until(gateway::isIdle);
        long calls = gateway.server().metric("dial_analytics_calls_total");
        long counted = otlp.awaitMetric(
                        "dial_analytics_calls_total",
                        metric -> metric.getSum().getDataPoints(0).getAsInt() == calls)
                .getSum()
                .getDataPoints(0)
                .getTimeUnixNano();
        otlp.awaitMetric(
                "dial_analytics_calls_total",
                metric -> metric.getSum().getDataPoints(0).getTimeUnixNano() > counted);

        Set<String> overOtlp = otlp.metrics().stream()
                .filter(metric -> metric.getName().matches("(dial|gen_ai).*"))
                .map(metric -> String.join(
                                " ",
                                "otlp",
                                metric.getName(),
                                metric.getDataCase().name().toLowerCase(Locale.ROOT),
                                metric.getUnit())
                        .strip())
                .collect(Collectors.toSet());
        SortedSet<String> metrics = new TreeSet<>(overOtlp);
        gateway.server()
                .client()
                .get("/metrics?scope=application")
                .body()
                .lines()
                .filter(line -> line.startsWith("# TYPE dial"))
                .forEach(line -> metrics.add(line.replace("# TYPE", "prometheus")));
        gateway.state().get("metrics").fieldNames().forEachRemaining(name -> metrics.add("status " + name));
        return metrics;
    }
}
