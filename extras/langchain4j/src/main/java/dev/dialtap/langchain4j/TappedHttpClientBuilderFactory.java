package dev.dialtap.langchain4j;

import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpClientBuilderFactory;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/**
 * A factory that outranks LangChain4j's other HTTP client factories, and wraps the one that would otherwise be chosen.
 */
public final class TappedHttpClientBuilderFactory implements HttpClientBuilderFactory {
    @Override
    public int priority() {
        return Integer.MAX_VALUE;
    }

    @Override
    public HttpClientBuilder create() {

        // Before LangChain4j 1.24 a factory has no priority(). With only one factory, max() never calls it.
        return TappedHttpClientBuilder.around(others().stream()
                .max(Comparator.comparingInt(factory -> factory.priority()))
                .orElseThrow(() -> new IllegalStateException(
                        "No HTTP client for LangChain4j was found. Add one, such as langchain4j-http-client-jdk"))
                .create());
    }

    /** The other factories, from the class loaders that LangChain4j searches. */
    static List<HttpClientBuilderFactory> others() {
        List<HttpClientBuilderFactory> found = others(Thread.currentThread().getContextClassLoader());
        return found.isEmpty() ? others(HttpClientBuilderFactory.class.getClassLoader()) : found;
    }

    private static List<HttpClientBuilderFactory> others(ClassLoader loader) {
        return ServiceLoader.load(HttpClientBuilderFactory.class, loader).stream()
                .filter(provider -> provider.type() != TappedHttpClientBuilderFactory.class)
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}
