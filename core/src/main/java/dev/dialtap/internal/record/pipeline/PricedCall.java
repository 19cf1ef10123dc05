package dev.dialtap.internal.record.pipeline;

import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.record.CallRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finished call with its price, and what a later relay verdict needs.
 *
 * @param reported the usage that the call reported, including any that is billed to its outbound calls
 * @param parts the pieces in which that usage came; empty if it came whole
 * @param below the usage that its descendants had reported when it was priced
 * @param jobId the response id of the background job that this call will be billed for; null if there is none
 */
public record PricedCall(
        CallRecord record,
        @Nullable Counts reported,
        List<Counts> parts,
        Answers below,
        @Nullable String jobId) {}
