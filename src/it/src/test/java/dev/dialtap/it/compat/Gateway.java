package dev.dialtap.it.compat;

import static dev.dialtap.it.support.EntryLog.CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.ServerPlan;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;

/** A server for a released sample gateway, which is used only as its clients and operators would use it. */
record Gateway(Liberty server) implements AutoCloseable {
    static final String KEY = "team-key";
    static final String SECURED_KEY = "secured-key";

    /** The keys are the server's, so that a WAR with no settings at all can be asked. */
    static Gateway start(ServerPlan plan) throws IOException {
        return new Gateway(plan.property("gateway.keys.team.key", KEY)
                .property("gateway.keys.team.project", "atlas")
                .property("gateway.keys.team.roles", "admin")
                .property("gateway.keys.secured.key", SECURED_KEY)
                .property("gateway.keys.secured.secured", true)
                .server()
                .start());
    }

    void deploy(EnterpriseArchive ear) throws IOException {
        assertThat(server.deploy(ear)).contains("CWWKZ0001I");
    }

    void undeploy() throws IOException {
        server.undeploy(Release.EAR);
    }

    HttpResponse<String> chat(String deployment, String body, String key, String chat) {
        return server.client()
                .post("/openai/deployments/" + deployment + "/chat/completions", body, "Api-Key", key, CHAT, chat);
    }

    /** Returns once the store has the job. */
    void startJob(String deployment, String id, String key, String chat) {
        long stored = server.metric("dial_analytics_jobs_stored_total");
        String body = "{\"model\":\"%s\",\"background\":true,\"input\":\"%s\"}".formatted(deployment, id);
        assertThat(server.client()
                        .post("/openai/v1/responses", body, "Api-Key", key, CHAT, chat)
                        .body())
                .contains("queued");
        Patience.until("job " + id + " is stored")
                .until(() -> server.metric("dial_analytics_jobs_stored_total") > stored);
    }

    HttpResponse<String> fetch(String id, String key) {
        return server.client().get("/openai/v1/responses/" + id, "Api-Key", key, "User-Agent", Models.CLIENT);
    }

    /** What the module's {@code AnalyticsStatus} says. */
    JsonNode state() {
        return EntryLog.json(
                server.client().get("/inspector/state", "Api-Key", KEY).body());
    }

    void awaitRedis() {
        Patience.until("Redis is connected")
                .until(() -> state().get("store").asText().equals("up"));
    }

    boolean isIdle() {
        return Stream.of("open", "deferred", "waiting")
                .allMatch(state -> server.metric("dial_analytics_log_entries_" + state) == 0);
    }

    List<JsonNode> entries(String chat) {
        return server.log().ofChat(chat);
    }

    @Override
    public void close() {
        server.close();
    }
}
