package dev.dialtap.it.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.it.probe.Answers;
import dev.dialtap.it.probe.Canned;
import dev.dialtap.it.probe.Gates;
import dev.dialtap.it.probe.ProbeApplication;
import dev.dialtap.it.probe.Workers;
import dev.dialtap.it.support.Apps;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.ServerPlan;
import java.io.IOException;
import java.util.List;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers with just the features that the module needs, and with fewer. */
class FewFeaturesIT {
    private static final List<String> REQUIRED =
            List.of("restfulWS-3.1", "cdi-4.0", "servlet-6.0", "mpConfig-3.1", "mpContextPropagation-1.3");

    @Test
    void theRequiredFeaturesAreEnough() throws IOException {
        try (Liberty server = serverWithout("nothing").start()) {
            server.deploy(Apps.alone(war()));
            server.client().post("/few/api/answers/stage/chat/completions", Canned.QUESTION, EntryLog.CHAT, "few");

            assertThat(server.log("log/few.log")
                            .await("few")
                            .at("/token_usage/total_tokens")
                            .asInt())
                    .isEqualTo(9);
            assertThat(server.console()).doesNotContain("[ERROR", "[WARNING");
        }
    }

    @ParameterizedTest
    @CsvSource({"servlet-6.0, war", "mpConfig-3.1, war", "mpContextPropagation-1.3, war", "enterpriseBeansLite-4.0, ear"
    })
    void aMissingFeatureIsNamed(String missing, String packaging) throws IOException {
        try (Liberty server = serverWithout(missing).start()) {
            Archive<?> application = packaging.equals("ear") ? Apps.ear("few", war()) : Apps.alone(war());
            server.deploy(application);

            assertThat(server.console()).contains("<feature>" + missing + "</feature>");
        }
    }

    private static Liberty serverWithout(String feature) {
        return ServerPlan.empty(
                        "without-" + feature,
                        REQUIRED.stream()
                                .filter(required -> !required.equals(feature))
                                .toArray(String[]::new))
                .server();
    }

    private static WebArchive war() {
        return Apps.war("few")
                .addClasses(ProbeApplication.class, Answers.class, Canned.class, Gates.class, Workers.class);
    }
}
