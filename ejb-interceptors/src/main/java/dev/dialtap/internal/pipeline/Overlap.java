package dev.dialtap.internal.pipeline;

import dev.dialtap.internal.pricing.Descendants;
import dev.dialtap.internal.pricing.Pricing;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.usage.Counts;
import org.jspecify.annotations.Nullable;

/**
 * How much of a call's usage another entry bills, as when a gateway relays the answer of an outbound call.
 *
 * @param own of shared usage, the tokens that no other entry has
 * @param toPrice those, and the tokens that their own entry has no price for
 */
public record Overlap(
        Kind kind, @Nullable Counts own, @Nullable Counts toPrice) {
    public static final Overlap NONE = new Overlap(Kind.NONE, null, null);
    public static final Overlap SEPARATE = new Overlap(Kind.SEPARATE, null, null);
    public static final Overlap JOB = new Overlap(Kind.JOB, null, null);

    public enum Kind {
        /** The call made no outbound call. */
        NONE,
        /** It made some, and any usage that it has is its own. It needs none. */
        SEPARATE,
        /** Some or all of its usage is theirs. */
        SHARED,
        /** Another entry bills its background job. */
        JOB
    }

    public static Overlap leaving(@Nullable Counts own, @Nullable Counts toPrice) {
        return new Overlap(Kind.SHARED, own, toPrice);
    }

    CallRecord price(CallRecord call, Pricing pricing, Descendants below) {
        if (kind == Kind.NONE || kind == Kind.SEPARATE) {
            return pricing.price(call, below);
        }
        return withUsage(toPrice == null ? pricing.shared(call) : pricing.price(withUsage(call, toPrice), below), own);
    }

    private static CallRecord withUsage(CallRecord call, @Nullable Counts usage) {
        return call.withCharges(call.charges().withUsage(usage));
    }
}
