package dev.dialtap.call;

import dev.dialtap.api.LlmApi;
import dev.dialtap.api.Phase;
import dev.dialtap.wire.RequestSummary;
import dev.dialtap.wire.ResponseSummary;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A finished call: its entry, not yet priced, and what tracing and accounting need beyond that.
 *
 * @param api null for a call that is no LLM call
 * @param fetch whether the call only read a stored response, which is never billed
 * @param knownCaller whether the container or the application said who called
 * @param owner what the application stated as the owner of a background job
 */
public record CallResult(
        Entry entry,
        @Nullable LlmApi api,
        boolean fetch,
        boolean knownCaller,
        @Nullable String owner,
        RequestSummary request,
        ResponseSummary response,
        Timing timing,
        Upstream upstream) {

    /** Whether a model did its work and yet the call cannot be billed. */
    boolean lacksUsage() {
        boolean worked = api != null
                && !fetch
                && entry.response().outcome().errorType() == null
                && response.ending() != ResponseSummary.Ending.PENDING;
        return worked && entry.charges().usage() == null;
    }

    /** Times since arrival. Only a stream has a first chunk (its first event) and a first token (its first output). */
    public record Timing(
            Duration total,
            @Nullable Duration firstChunk,
            @Nullable Duration firstToken) {}

    /** What the application stated about its upstream. */
    public record Upstream(
            @Nullable Integer attempts,
            @Nullable String cacheBreakpointPath,
            @Nullable Boolean cacheStored,
            Map<Phase, Duration> phases) {
        public static final Upstream NONE = new Upstream(null, null, null, Map.of());
    }
}
