package dev.dialtap.it.compat;

import static dev.dialtap.it.compat.Gateway.KEY;
import static dev.dialtap.it.compat.Models.PRICE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.support.Checkout;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.RedisServer;
import dev.dialtap.it.support.Upstream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server of a past release and one of today, with the same application, on one Redis. Both scan often. */
@ParameterizedClass
@MethodSource("dev.dialtap.it.compat.Release#all")
class RollingUpgradeIT {
    private static final List<String> SERVERS = List.of("old", "new");

    private static Models models;
    private static RedisServer redis;
    private static Map<String, Gateway> gateways;

    @Parameter
    Release release;

    private final String id = UUID.randomUUID().toString();

    @BeforeParameterizedClassInvocation
    static void start(Release release) throws IOException {
        models = new Models();
        redis = new RedisServer("upgrade-redis");
        gateways = Map.of(
                "old", Gateway.start(models.plan("upgrade-old")), "new", Gateway.start(models.plan("upgrade-new")));
        Map<String, String> settings = Models.settings(
                "deploymentStats.redisUri", redis.uri(),
                "deploymentStats.timeoutMs", "20000",
                "deploymentStats.childWaitMs", "60000",
                "backgroundJob.scanIntervalMs", "200");
        gateways.get("old").deploy(release.whole(settings));
        gateways.get("new").deploy(release.sampleOn(Checkout.MODULE_JAR, settings));
        for (String server : SERVERS) {
            gateways.get(server).awaitRedis();
            // A job that never ends shows each scan of its server.
            gateways.get(server).startJob("model", "pending-" + server, KEY, "pending");
        }
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        gateways.values().forEach(Gateway::close);
        redis.close();
        models.close();
    }

    @ParameterizedTest
    @CsvSource({"old, old", "old, new", "new, new"})
    void aFetchBillsTheJobOnce(String maker, String fetcher) {
        gateways.get(maker).startJob("model", id, KEY, id);
        models.endForClients(id);

        assertThat(gateways.get(fetcher).fetch(id, KEY).body()).contains("completed");
        gateways.get(fetcher).server().log().await(id);

        models.end(id);
        gateways.values().forEach(gateway -> gateway.fetch(id, KEY));
        assertBilledOnce();
    }

    /** An old server need not know a newer record, but must neither bill it wrongly nor spoil it. */
    @Test
    void aNewJobThatIsFetchedOnlyFromTheOldServerIsBilledOnce() {
        gateways.get("new").startJob("model", id, KEY, id);
        models.endForClients(id);
        gateways.get("old").fetch(id, KEY);
        awaitScans();

        models.end(id);
        assertBilledOnce();
    }

    @ParameterizedTest
    @ValueSource(strings = {"old", "new"})
    void aJobThatNobodyFetchesIsBilledOnce(String maker) {
        gateways.get(maker).startJob("model", id, KEY, id);
        awaitScans();

        models.end(id);
        assertBilledOnce();
    }

    @ParameterizedTest
    @ValueSource(strings = {"old", "new"})
    void fetchesAndScansThatRaceBillOnce(String maker) {
        gateways.get(maker).startJob("model", id, KEY, id);
        models.end(id);
        Stream.of("old", "new", "old", "new")
                .parallel()
                .forEach(server -> gateways.get(server).fetch(id, KEY));

        assertBilledOnce();
    }

    /** The root calls a model on each server and an agent on the other one, which calls a model on each again. */
    @ParameterizedTest
    @CsvSource({"old, new", "new, old"})
    void aTreeAcrossBothRollsUp(String root, String other) {
        models.on("agent", (exchange, request) -> {
            String key = Models.keyOf(exchange);
            gateways.values().forEach(gateway -> gateway.chat("model", "{}", key, "ignored"));
            if (EntryLog.json(request).has("root")) {
                gateways.get(other).chat("agent", "{}", key, "ignored");
            }
            Upstream.answer(exchange, "{\"choices\":[]}");
        });
        gateways.get(root).chat("agent", "{\"root\":true}", KEY, id);

        List<JsonNode> entries = settledEntries(6);
        assertThat(entries)
                .map(entry -> entry.get("execution_path").size() + " "
                        + entry.get("deployment").asText() + " "
                        + entry.at("/token_usage/price").asInt() / PRICE + " "
                        + entry.path("usage_per_model").size())
                .as("depth, deployment, model calls in the price, and in usage_per_model")
                .containsExactlyInAnyOrder(
                        "1 agent 4 4", "2 agent 2 2", "2 model 1 0", "2 model 1 0", "3 model 1 0", "3 model 1 0");
        assertThat(entries)
                .noneMatch(entry -> entry.has("usage_partial"))
                .allMatch(entry -> entry.at("/project/id").asText().equals("atlas"));
    }

    @ParameterizedTest
    @CsvSource({"old, new", "new, old"})
    void aJobRollsUpItsChildFromTheOtherServer(String maker, String other) {
        models.on("agent", (exchange, request) -> {
            if (exchange.getRequestMethod().equals("POST")) {
                gateways.get(other).chat("model", "{}", Models.keyOf(exchange), "ignored");
            }
            models.answer(exchange, request);
        });
        gateways.get(maker).startJob("agent", id, KEY, id);
        models.endForClients(id);
        gateways.get("new").fetch(id, KEY);

        assertThat(settledEntries(2))
                .map(entry -> entry.get("deployment").asText() + " "
                        + entry.at("/token_usage/price").asInt())
                .containsExactlyInAnyOrder("agent " + PRICE, "model " + PRICE);
    }

    private void assertBilledOnce() {
        JsonNode entry = settledEntries(1).get(0);

        assertThat(entry.at("/token_usage/deployment_price").asInt()).isEqualTo(PRICE);
        assertThat(entry.at("/request/body").asText()).contains(id);
        assertThat(gateways.values())
                .flatMap(gateway -> gateway.server().log().entries())
                .as("fetches are free")
                .noneMatch(any -> any.at("/request/method").asText().equals("GET") && any.has("token_usage"));
    }

    /** This test's entries, once both servers have had the chance to write too many. */
    private List<JsonNode> settledEntries(int count) {
        Patience.until(count + " entries").until(() -> entries().size() >= count);
        awaitScans();
        assertThat(entries()).hasSize(count);
        return entries();
    }

    private List<JsonNode> entries() {
        return gateways.values().stream()
                .flatMap(gateway -> gateway.entries(id).stream())
                .toList();
    }

    /** Of three scans that reach the pending job, the middle one ran wholly in between. */
    private static void awaitScans() {
        for (String server : SERVERS) {
            int before = models.scans("upgrade-" + server, "pending-" + server);
            Patience.until("the " + server + " server has scanned")
                    .until(() -> models.scans("upgrade-" + server, "pending-" + server) >= before + 3
                            && gateways.get(server).isIdle());
        }
    }
}
