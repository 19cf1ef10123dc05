package dev.dialtap.internal.record;

import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.api.LlmApi;
import dev.dialtap.api.Phase;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A finished call: its entry, not yet priced, and what tracing and accounting need beyond that.
 *
 * @param route null for a call that is no LLM call
 * @param owner what the application stated as the owner of a background job
 */
public record CallResult(
        CallRecord entry,
        @Nullable Route route,
        @Nullable String owner,
        RequestParameters request,
        ResponseMetadata response,
        Timing timing,
        Upstream upstream) {

    public boolean is(Route.Kind kind) {
        return route != null && route.kind() == kind;
    }

    /** The response id of the job that goes on after this call; null for any other call. */
    public @Nullable String backgroundJobId() {
        if (route == null
                || route.api() != LlmApi.OPENAI_RESPONSES
                || !is(Route.Kind.GENERATE)
                || entry.response().status() >= 300) {
            return null;
        }
        boolean cutOff =
                response.ending() == ResponseMetadata.Ending.BROKEN_OFF && Objects.equals(request.background(), true);
        return response.ending() == ResponseMetadata.Ending.PENDING || cutOff ? response.id() : null;
    }

    /** Whether a model did its work and yet the call cannot be billed. */
    public boolean lacksUsage() {
        boolean worked = is(Route.Kind.GENERATE)
                && entry.response().status() / 100 == 2
                && entry.response().outcome().errorType() == null
                && response.ending() != ResponseMetadata.Ending.PENDING;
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
