package dev.dialtap.internal.protocol;

import org.jspecify.annotations.Nullable;

/**
 * What a request's method and path ask of an LLM API.
 *
 * @param model the model that the path names
 * @param tentative whether applications have such paths of their own, so that a body must confirm the API
 */
public record Route(
        LlmProtocol protocol, Kind kind, @Nullable String model, boolean tentative) {
    public enum Kind {
        /** A model works, so the answer should have usage. */
        GENERATE,
        /** Reads or cancels a stored response, whose usage belongs to the call that made it. */
        FETCH,
        /** Counts tokens, which costs nothing although the answer holds a count. */
        COUNT_TOKENS,
        /** Any other method at a model's path, such as a listing. It needs no usage. */
        OTHER
    }

    /** The usual route: a POST generates. */
    public static Route of(LlmProtocol protocol, String method) {
        return new Route(protocol, method.equals("POST") ? Kind.GENERATE : Kind.OTHER, null, false);
    }

    public Route as(Kind changed) {
        return new Route(protocol, changed, model, tentative);
    }

    public Route withModel(@Nullable String named) {
        return new Route(protocol, kind, named, tentative);
    }

    public Route withTentative(boolean changed) {
        return new Route(protocol, kind, model, changed);
    }

    /** The value of {@code gen_ai.operation.name}. */
    public String operation() {
        return switch (kind) {
            case GENERATE, OTHER -> protocol.operation();
            case FETCH -> "fetch_response";
            case COUNT_TOKENS -> "count_tokens";
        };
    }
}
