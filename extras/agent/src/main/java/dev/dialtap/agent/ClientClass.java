package dev.dialtap.agent;

import org.jspecify.annotations.Nullable;

/** The classes that the agent changes. */
enum ClientClass {
    JDK_CLIENT,
    OKHTTP_CLIENT,
    OKHTTP_CALL,
    SDK_OPTIONS,
    SDK_RETRIES,
    LANGCHAIN4J_RETRIES;

    /** Looks a class up by its internal name, with slashes; null if the agent does not change it. */
    static @Nullable ClientClass named(String name) {
        return switch (name) {
            case "jdk/internal/net/http/HttpClientFacade" -> JDK_CLIENT;
            case "okhttp3/OkHttpClient" -> OKHTTP_CLIENT;
            case "okhttp3/internal/connection/RealCall", "okhttp3/RealCall" -> OKHTTP_CALL;
            case "com/openai/core/RequestOptions", "com/anthropic/core/RequestOptions" -> SDK_OPTIONS;
            case "com/openai/core/http/RetryingHttpClient", "com/anthropic/core/http/RetryingHttpClient" -> SDK_RETRIES;
            case "dev/langchain4j/internal/RetryUtils$RetryPolicy" -> LANGCHAIN4J_RETRIES;
            default -> null;
        };
    }
}
