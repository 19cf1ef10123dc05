package dev.dialtap.it.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.it.indexer.Indexer;
import dev.dialtap.it.support.Apps;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.ServerPlan;
import dev.dialtap.it.support.Upstream;
import java.io.IOException;
import java.util.List;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls that a web module makes while it starts, on a server whose executors carry a module's context. */
class CallsAtStartIT {
    @AutoClose
    static final Upstream OLLAMA = new Upstream();

    @RegisterExtension
    static final Liberty SERVER = ServerPlan.empty(
                    "calls-at-start",
                    "restfulWS-3.1",
                    "cdi-4.0",
                    "servlet-6.0",
                    "mpConfig-3.1",
                    "enterpriseBeansLite-4.0",
                    "mpContextPropagation-1.3")
            .server();

    @ParameterizedTest
    @CsvSource({"war, false", "war, true", "ear, false", "ear, true"})
    void theModuleStartsAndEachCallHasItsEntry(String packaging, boolean servesToo) throws IOException {
        String name = packaging + (servesToo ? "-serving" : "-calling");
        OLLAMA.on(
                name,
                (exchange, request) -> Upstream.answer(
                        exchange, "{\"model\":\"all-minilm\",\"embeddings\":[[0.5]],\"prompt_eval_count\":4}"));
        WebArchive war = Apps.war(
                        name,
                        servesToo ? Apps.INTERCEPTOR : "",
                        servesToo ? Apps.LISTENER : "",
                        List.of("analytics.outboundCalls=true", "ollama.url=" + OLLAMA.url(name)))
                .addClass(Indexer.class);

        assertThat(SERVER.deploy(packaging.equals("ear") ? Apps.ear(name, war) : Apps.alone(war)))
                .contains("CWWKZ0001I")
                .doesNotContain("[ERROR", "[WARNING");
        assertThat(SERVER.log("log/" + name + ".log").await("", 2))
                .extracting(entry -> entry.at("/token_usage/prompt_tokens").asInt())
                .containsExactly(4, 4);
    }
}
