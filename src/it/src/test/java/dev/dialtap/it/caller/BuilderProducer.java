package dev.dialtap.it.caller;

import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.jdk.JdkHttpClient;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import java.net.http.HttpClient;
import org.eclipse.microprofile.context.ManagedExecutor;

/** Bypasses LangChain4j's discovery as langchain4j-cdi does: the JDK's client by name, on the container's threads. */
@ApplicationScoped
class BuilderProducer {
    private final ManagedExecutor executor = ManagedExecutor.builder().build();

    @Produces
    HttpClientBuilder builder() {
        return JdkHttpClient.builder().httpClientBuilder(HttpClient.newBuilder().executor(executor));
    }
}
