package dev.dialtap.internal.record;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.capture.CapturedHeaders;
import dev.dialtap.internal.capture.Identity;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that one line of the analytics log holds, already filtered and masked.
 *
 * @param executionPath the deployments from the root to this one; empty for a call outside any call tree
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
        Bodies bodies) {

    /** The call's own ids and, for a child, its parent's span and its root's trace. */
    public record Trace(
            String traceId,
            String spanId,
            @Nullable String parentSpanId,
            @Nullable String rootTraceId) {}

    /** The request line, with credentials masked, and the time of arrival. */
    public record Request(String protocol, String method, String uri, Instant time) {}

    /** How and when the call ended. */
    public record Response(
            int status,
            @Nullable String upstreamUri,
            Outcome outcome,
            long durationMs,
            @Nullable Long timeToFirstChunkMs) {}

    public CallRecord withCharges(Charges charges) {
        return new CallRecord(
                identity,
                headers,
                deployment,
                executionPath,
                parentDeployment,
                trace,
                request,
                response,
                charges,
                bodies);
    }

    public CallRecord withResponse(Response response) {
        return new CallRecord(
                identity,
                headers,
                deployment,
                executionPath,
                parentDeployment,
                trace,
                request,
                response,
                charges,
                bodies);
    }

    public CallRecord withBodies(Bodies bodies) {
        return new CallRecord(
                identity,
                headers,
                deployment,
                executionPath,
                parentDeployment,
                trace,
                request,
                response,
                charges,
                bodies);
    }
}
