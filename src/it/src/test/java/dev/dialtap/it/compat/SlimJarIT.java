package dev.dialtap.it.compat;

import static dev.dialtap.it.support.EntryLog.CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.it.calls.Probes;
import dev.dialtap.it.probe.Canned;
import dev.dialtap.it.support.Checkout;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.Ports;
import dev.dialtap.it.support.ServerPlan;
import java.io.IOException;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The jar without the Redis client. */
class SlimJarIT {
    @RegisterExtension
    static final Liberty SERVER = ServerPlan.full("slim").server();

    @Test
    void itLogsCallsAndRollsUpTreesInMemory() throws IOException {
        String said = SERVER.deploy(slim("memory", "pricing.step.prompt=1", "pricing.step.completion=1"));
        SERVER.client().post("/memory/api/answers/plain/chat/completions", Canned.QUESTION, CHAT, "call");
        SERVER.client().post("/memory/api/agent/plan", "", CHAT, "tree");

        assertThat(said).contains("CWWKZ0001I").doesNotContain("NoClassDefFoundError", "ClassNotFoundException");
        assertThat(SERVER.log("log/memory.log")
                        .await("call")
                        .at("/token_usage/total_tokens")
                        .asInt())
                .isEqualTo(9);
        assertThat(SERVER.log("log/memory.log").await("tree", 5))
                .filteredOn(entry -> entry.get("deployment").asText().equals("planner"))
                .singleElement()
                .satisfies(root -> assertThat(root.get("usage_per_model")).hasSize(4));
    }

    @Test
    void withARedisUriTheApplicationDoesNotStartAndTheConsoleSaysWhy() throws IOException {
        String said =
                SERVER.deploy(slim("redis", "deploymentStats.redisUri=redis://:canary@127.0.0.1:" + Ports.free()));

        assertThat(said)
                .contains("deploymentStats.redisUri is set, but the slim DialTap jar has no Redis client")
                .doesNotContain("CWWKZ0001I", "canary");
    }

    private static WebArchive slim(String name, String... settings) {
        return Probes.war(name, settings)
                .addAsLibrary(Checkout.moduleJar("slim").toFile());
    }
}
