package dev.dialtap.internal.job;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.tree.PendingRollup;
/** The large part of a stored job: the creating call's entry, filtered and masked, and its ties to its call tree. */
public record StoredJob(CallRecord entry, PendingRollup standing) {
    StoredJob withoutBodies() {
        return entry.bodies() instanceof Bodies.Kept
                ? new StoredJob(entry.withBodies(Bodies.Omitted.BUDGET), standing)
                : this;
    }
}
