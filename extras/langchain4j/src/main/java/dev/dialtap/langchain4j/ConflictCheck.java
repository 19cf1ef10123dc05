package dev.dialtap.langchain4j;

import dev.langchain4j.http.client.HttpClientBuilderLoader;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.DeploymentException;
import jakarta.enterprise.inject.spi.Extension;

/**
 * Fails the deployment on LangChain4j before 1.24, where every model would fail: those versions refuse to choose
 * between DialTap's HTTP client factory and the application's.
 */
public class ConflictCheck implements Extension {
    void check(@Observes AfterDeploymentValidation event) {
        try {
            if (breaksTheChoice()) {
                event.addDeploymentProblem(new DeploymentException(
                        "dialtap-langchain4j needs LangChain4j 1.24 or later. With this older one, every model would fail"
                                + " with \"Conflict: multiple HTTP clients\". Replace the dependency dialtap-langchain4j"
                                + " with dialtap-interceptors, and add -javaagent:dialtap-agent.jar to jvm.options."));
            }
        } catch (NoClassDefFoundError withoutLangChain4j) {
            // LangChain4j's HTTP client API is absent, so there is no conflict.
        }
    }

    /**
     * Whether DialTap's factory is what causes the conflict. With two other factories there is a conflict anyway, and
     * the application must already pass each model its client.
     */
    private static boolean breaksTheChoice() {
        try {
            HttpClientBuilderLoader.loadHttpClientBuilder();
            return false;
        } catch (IllegalStateException noChoice) {
            return TappedHttpClientBuilderFactory.others().size() == 1;
        }
    }
}
