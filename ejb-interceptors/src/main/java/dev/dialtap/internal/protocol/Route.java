package dev.dialtap.internal.protocol;

import dev.dialtap.api.LlmApi;
import org.jspecify.annotations.Nullable;

/**
 * The LLM API that a request is for, and what it asks of it.
 *
 * @param model the model that the path names
 * @param tentative whether applications have such paths of their own, so that a body must confirm the API
 */
public record Route(LlmApi api, Kind kind, @Nullable String model, boolean tentative) {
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
}
