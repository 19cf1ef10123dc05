package dev.dialtap.call;

import dev.dialtap.api.LlmApi;
import dev.dialtap.wire.RequestSummary;
import org.jspecify.annotations.Nullable;

/**
 * What a call asks for, as far as that is known.
 *
 * @param api null for a call that is no LLM call
 */
public record Question(
        @Nullable LlmApi api, boolean fetch, @Nullable String sessionId, RequestSummary request) {}
