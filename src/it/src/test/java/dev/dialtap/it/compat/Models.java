package dev.dialtap.it.compat;

import com.sun.net.httpserver.HttpExchange;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.ServerPlan;
import dev.dialtap.it.support.Upstream;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The deployments behind a gateway: {@code model}, which also runs jobs, and the scripted {@code agent} and {@code odd}. */
final class Models implements AutoCloseable {
    /** The User-Agent by which a client's fetch is told from a scan's. */
    static final String CLIENT = "compat-client";

    /** What each answer of {@code model} costs: 20 × 1 + 10 cached × 0.5 + 10 × 2. */
    static final int PRICE = 45;

    static final String COMPLETION = """
            {"id":"c1","choices":[{"index":0,"finish_reason":"stop","message":{"content":"Süd"}}],"usage":\
            {"prompt_tokens":30,"completion_tokens":10,"total_tokens":40,"prompt_tokens_details":{"cached_tokens":10},\
            "completion_tokens_details":{"reasoning_tokens":4}}}""";
    static final String JOB_USAGE = """
            {"input_tokens":30,"output_tokens":10,"total_tokens":40,"input_tokens_details":{"cached_tokens":10}}""";

    private final Upstream upstream = new Upstream();
    private final Set<String> endedForClients = ConcurrentHashMap.newKeySet();
    private final Set<String> endedForScans = ConcurrentHashMap.newKeySet();
    private final Map<Scan, Integer> scans = new ConcurrentHashMap<>();

    private record Scan(String server, String job) {}

    Models() {
        upstream.on("model", this::answer);
    }

    /** A server that has these deployments. It presents its name to them. */
    ServerPlan plan(String name) {
        ServerPlan plan = upstream.serving(ServerPlan.full(name), "model", "agent", "odd");
        return plan.property("gateway.deployments.agent.type", "application")
                .property("gateway.deployments.model.apiKey", name);
    }

    static Map<String, String> settings(String... keysAndValues) {
        Map<String, String> settings = new ConcurrentHashMap<>(
                Map.of("pricing.model.prompt", "1", "pricing.model.cacheRead", "0.5", "pricing.model.completion", "2"));
        for (int at = 0; at < keysAndValues.length; at += 2) {
            settings.put(keysAndValues[at], keysAndValues[at + 1]);
        }
        return settings;
    }

    void on(String deployment, Upstream.Script script) {
        upstream.on(deployment, script);
    }

    /** Scans are still told that the job is queued, so only a fetch can bill it. */
    void endForClients(String job) {
        endedForClients.add(job);
    }

    void end(String job) {
        endedForClients.add(job);
        endedForScans.add(job);
    }

    /** How often the scan of the named server has asked {@code model} about the job. */
    int scans(String server, String job) {
        return scans.getOrDefault(new Scan(server, job), 0);
    }

    /** Answers as {@code model} does. A job's id is its request's input. */
    void answer(HttpExchange exchange, String request) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (path.endsWith("/completions")) {
            Upstream.answer(exchange, COMPLETION);
        } else if (path.endsWith("/responses")) {
            Upstream.answer(exchange, job(EntryLog.json(request).get("input").asText(), "queued", "null"));
        } else {
            String id = path.substring(path.lastIndexOf('/') + 1);
            boolean client = CLIENT.equals(exchange.getRequestHeaders().getFirst("User-Agent"));
            if (!client) {
                scans.merge(new Scan(keyOf(exchange), id), 1, Integer::sum);
            }
            boolean ended = (client ? endedForClients : endedForScans).contains(id);
            Upstream.answer(exchange, ended ? job(id, "completed", JOB_USAGE) : job(id, "queued", "null"));
        }
    }

    static String keyOf(HttpExchange exchange) {
        return exchange.getRequestHeaders().getFirst("Api-Key");
    }

    static String job(String id, String status, String usage) {
        return "{\"id\":\"%s\",\"object\":\"response\",\"status\":\"%s\",\"output\":[],\"usage\":%s}"
                .formatted(id, status, usage);
    }

    @Override
    public void close() {
        upstream.close();
    }
}
