package dev.dialtap.internal.journal;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.JobStore;
import org.jspecify.annotations.Nullable;

/**
 * A priced call whose line is yet to be written.
 *
 * @param lease set for a background job, until the store knows that it has been billed
 */
public record EndedCall(CallRecord record, @Nullable Lease lease) {
    /** The claim under which this server took a job from the store. */
    public record Lease(JobStore.Address job, String holder) {}
}
