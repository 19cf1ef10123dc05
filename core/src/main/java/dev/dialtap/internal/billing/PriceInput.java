package dev.dialtap.internal.billing;

import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.billing.usage.Counts;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The facts about one call that decide its price. The server takes them from the call, and {@code reprice} from its line.
 *
 * @param characters counts DIAL's characters in the bodies, which only a deployment with rates per character needs
 */
public record PriceInput(
        Target target, Api api, Response response, Activity activity, Position position, Supplier<Counts> characters) {
    /**
     * Where the call went, and when.
     *
     * @param seller for {@code reprice}, the catalogue provider that the log names as seller; null lets the settings
     *     and the URL decide
     */
    public record Target(
            @Nullable String deployment,
            @Nullable String upstreamUri,
            Instant time,
            @Nullable String seller) {}

    /**
     * The API that was called, and what the request asked of it.
     *
     * @param vendor who defines the API; null for a server that people run themselves
     */
    public record Api(
            String name,
            @Nullable String vendor,
            String operation,
            @Nullable String requestedModel,
            boolean background) {
        /** For a call to no LLM API, whose usage the application states. */
        public static final Api NONE = new Api("", null, "", null, false);

        /** The name of any API at a model vendor's host that no protocol reads. */
        public static final String UNKNOWN = "unknown";

        public boolean isLlm() {
            return !name.isEmpty();
        }
    }

    /**
     * What the response said.
     *
     * @param usage the response's own counts; the application may have stated others
     * @param failed whether the call's outcome is a failure
     */
    public record Response(
            @Nullable String id,
            @Nullable String model,
            @Nullable Counts usage,
            BillingMetadata terms,
            StreamEnd streamEnd,
            boolean failed) {}

    /** The call's place in its call tree. */
    public record Position(String spanId, @Nullable String parentSpanId, boolean outbound) {
        public static final Position NONE = new Position("", null, false);
    }

    /** What the model did for the call. */
    public enum Activity {
        /** The call asks for no billed work, like a token count. */
        NONE,
        /** The request was refused before the model started. */
        REFUSED,
        /** The model worked, or may have. */
        WORKED,
        /** A background job goes on after the call. */
        STARTED_JOB,
        /** The call read a stored response. */
        FETCHED
    }

    /** Whether a stream ran to its final usage. A response that is no stream is {@code WHOLE}. */
    public enum StreamEnd {
        WHOLE,
        /** The stream ended early, but any usage that it had by then is final. */
        EARLY,
        BROKEN
    }

    public PriceInput soldBy(String seller) {
        Target sold = new Target(target.deployment, target.upstreamUri, target.time, seller);
        return new PriceInput(sold, api, response, activity, position, characters);
    }

    /** Whether these counts are the response's, and not ones that the application stated. */
    public boolean isFromResponse(@Nullable Counts usage) {
        return Objects.equals(usage, response.usage);
    }

    /** Whether these counts come from a stream that ended before its final usage. */
    public boolean isBrokenStream(@Nullable Counts usage) {
        return response.streamEnd != StreamEnd.WHOLE
                && isFromResponse(usage)
                && (response.streamEnd == StreamEnd.BROKEN || usage == null || !UsageCheck.isBillable(usage));
    }

    /** Whether a call with these counts may have cost money. */
    boolean hasSpend(@Nullable Counts usage) {
        return usage != null || activity == Activity.WORKED || activity == Activity.STARTED_JOB;
    }

    /** The model that answered, or else the requested model, or else the deployment. */
    @Nullable
    String model() {
        String named = response.model != null ? response.model : api.requestedModel;
        return named != null ? named : target.deployment;
    }
}
