package dev.dialtap.internal.record;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.Identity;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.settings.Site;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A finished call: all that its entry, its span and its metrics are made from, with credentials already masked.
 *
 * <p>To add a member to the entry, add a component here or to one of the parts, and give it its value. Tests then fail
 * until the builder, the line and the journal have it. Never rename a component: stored background jobs use the names.
 *
 * @param executionPath the deployments from the root to this one; empty for a call outside any call tree
 * @param llm null unless the call is to an LLM API
 * @param owner what the application stated as the owner of a background job
 */
public record CallRecord(
        Identity identity,
        CapturedHeaders headers,
        @Nullable String deployment,
        List<String> executionPath,
        @Nullable String parentDeployment,
        Trace trace,
        Request request,
        Response response,
        Charges charges,
        Bodies bodies,
        @Nullable LlmCall llm,
        Upstream upstream,
        @Nullable String owner) {
    /** The call's own ids and, for a child, its parent's span and its root's trace. */
    public record Trace(
            String traceId,
            String spanId,
            @Nullable String parentSpanId,
            @Nullable String rootTraceId) {}

    /**
     * The request line, the time of arrival, and whether the application sent the request.
     *
     * @param site null in a record that a release before 2.0.0 stored
     */
    public record Request(
            String protocol,
            String method,
            String uri,
            Instant time,
            boolean outbound,
            @Nullable Site site) {
        public Request(String protocol, String method, String uri, Instant time) {
            this(protocol, method, uri, time, false);
        }

        public Request(String protocol, String method, String uri, Instant time, boolean outbound) {
            this(protocol, method, uri, time, outbound, null);
        }

        public Request withUri(String changed) {
            return new Request(protocol, method, changed, time, outbound, site);
        }

        public Request withSite(@Nullable Site changed) {
            return new Request(protocol, method, uri, time, outbound, changed);
        }
    }

    /** How and when the call ended. */
    public record Response(int status, Outcome outcome, Timing timing) {}

    /** The trace, the request and the response must be set. Every other component has an empty default. */
    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return builder()
                .identity(identity)
                .headers(headers)
                .deployment(deployment)
                .executionPath(executionPath)
                .parentDeployment(parentDeployment)
                .trace(trace)
                .request(request)
                .response(response)
                .charges(charges)
                .bodies(bodies)
                .llm(llm)
                .upstream(upstream)
                .owner(owner);
    }

    public boolean is(Route.Kind kind) {
        return llm != null && llm.kind() == kind;
    }

    /** The response's metadata; {@link ResponseMetadata#NONE} unless the call is to an LLM API. */
    public ResponseMetadata answer() {
        return llm == null ? ResponseMetadata.NONE : llm.answer();
    }

    /** The response id of the background job that goes on after this call; null for any other call. */
    public @Nullable String backgroundJobId() {
        return llm == null ? null : llm.backgroundJobId(response.status());
    }

    public PriceInput priceInput() {
        return PriceInputMapper.of(this);
    }

    /** Whether a model answered successfully and reported no usage. */
    public boolean lacksUsage() {
        return is(Route.Kind.GENERATE)
                && response.status() / 100 == 2
                && response.outcome().errorType() == null
                && answer().ending() != ResponseMetadata.Ending.PENDING
                && charges.usage() == null;
    }

    /** Whether the entry has usage, a price or a pricing flag, so that losing it would make the bill wrong. */
    public boolean isBillable() {
        return charges.usage() != null
                || charges.price() != null
                || (charges.billing() != null && !isRejectedAnonymous());
    }

    /** Whether this is an inbound request that got an error and has neither a project nor a user. */
    public boolean isRejectedAnonymous() {
        return response.status() >= 400
                && !request.outbound()
                && identity.project().isEmpty()
                && identity.userId().isEmpty();
    }

    public CallRecord withResponse(Response changed) {
        return toBuilder().response(changed).build();
    }

    public CallRecord withCharges(Charges changed) {
        return toBuilder().charges(changed).build();
    }

    public CallRecord withBodies(Bodies changed) {
        return toBuilder().bodies(changed).build();
    }

    public CallRecord withAnswer(ResponseMetadata changed) {
        return toBuilder().llm(llm == null ? null : llm.withAnswer(changed)).build();
    }

    /** Changes the request's URI and the upstream's. */
    public CallRecord withUris(UnaryOperator<String> change) {
        String upstreamUri = upstream.uri();
        return toBuilder()
                .request(request.withUri(change.apply(request.uri())))
                .upstream(upstreamUri == null ? upstream : upstream.withUri(change.apply(upstreamUri)))
                .build();
    }

    public CallRecord withoutClaimsAndHeaders(Bodies changed) {
        return toBuilder()
                .identity(new Identity(
                        identity.project(), identity.userId(), null, identity.secured(), identity.endUserId()))
                .headers(headers.with(null, headers.tags()))
                .bodies(changed)
                .build();
    }

    /** The only way to make or change a record. */
    public static final class Builder {
        private static final Identity ANONYMOUS = new Identity("", "", null, false);

        private Identity identity = ANONYMOUS;
        private CapturedHeaders headers = CapturedHeaders.NONE;
        private @Nullable String deployment;
        private List<String> executionPath = List.of();
        private @Nullable String parentDeployment;
        private @Nullable Trace trace;
        private @Nullable Request request;
        private @Nullable Response response;
        private Charges charges = Charges.NONE;
        private Bodies bodies = Bodies.EMPTY;
        private @Nullable LlmCall llm;
        private Upstream upstream = Upstream.NONE;
        private @Nullable String owner;

        private Builder() {}

        public Builder identity(Identity value) {
            identity = value;
            return this;
        }

        public Builder headers(CapturedHeaders value) {
            headers = value;
            return this;
        }

        public Builder deployment(@Nullable String value) {
            deployment = value;
            return this;
        }

        public Builder executionPath(List<String> value) {
            executionPath = value;
            return this;
        }

        public Builder parentDeployment(@Nullable String value) {
            parentDeployment = value;
            return this;
        }

        public Builder trace(Trace value) {
            trace = value;
            return this;
        }

        public Builder request(Request value) {
            request = value;
            return this;
        }

        public Builder response(Response value) {
            response = value;
            return this;
        }

        public Builder charges(Charges value) {
            charges = value;
            return this;
        }

        public Builder bodies(Bodies value) {
            bodies = value;
            return this;
        }

        public Builder llm(@Nullable LlmCall value) {
            llm = value;
            return this;
        }

        public Builder upstream(Upstream value) {
            upstream = value;
            return this;
        }

        public Builder owner(@Nullable String value) {
            owner = value;
            return this;
        }

        public CallRecord build() {
            return new CallRecord(
                    identity,
                    headers,
                    deployment,
                    executionPath,
                    parentDeployment,
                    requireNonNull(trace, "trace"),
                    requireNonNull(request, "request"),
                    requireNonNull(response, "response"),
                    charges,
                    bodies,
                    llm,
                    upstream,
                    owner);
        }
    }
}
