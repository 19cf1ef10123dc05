package dev.dialtap.internal.privacy;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.settings.PrivacySettings;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Samples which calls keep their bodies. It decides by the root's trace id, so that all servers agree on a whole call
 * tree.
 */
record BodySampler(PrivacySettings.Sampling settings) {
    /** Why sampling omits the call's bodies; null if they are kept. A running job is treated as a possible failure. */
    Bodies.@Nullable Omitted omission(CallRecord call, boolean running) {
        OptionalDouble ofProject = settings.byProject().apply(call.identity().project());
        OptionalDouble ofDeployment = settings.byDeployment().apply(requireNonNullElse(call.deployment(), ""));
        boolean overridden = ofProject.isPresent() || ofDeployment.isPresent();
        double rate = overridden ? Math.min(ofProject.orElse(1), ofDeployment.orElse(1)) : settings.rate();
        if (overridden && rate == 0) {
            return Bodies.Omitted.DISABLED;
        }
        boolean failure = running || call.response().outcome().status() == Outcome.Status.FAILED;
        boolean kept = rate == 1
                || (failure && settings.keepsFailures())
                || draw(requireNonNullElse(
                                call.trace().rootTraceId(), call.trace().traceId()))
                        < rate;
        return kept ? null : Bodies.Omitted.SAMPLED;
    }

    /**
     * Maps a trace id to a number in [0, 1). The id is hashed, so that this sample is independent of the tracer's,
     * which uses the id's last bytes.
     */
    private static double draw(String traceId) {
        long hash = 0;
        for (int at = 0; at < traceId.length(); at++) {
            hash = (hash ^ traceId.charAt(at)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return ((hash * 0xBF58476D1CE4E5B9L) >>> 11) * 0x1.0p-53;
    }
}
