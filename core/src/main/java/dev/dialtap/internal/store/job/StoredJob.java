package dev.dialtap.internal.store.job;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.tree.PendingRollup;
import org.jspecify.annotations.Nullable;

/**
 * The large part of a stored job: the record of the call that created it, and that call's ties to its call tree.
 *
 * @param batch a batch's progress; null for other jobs, and for a batch with no progress yet
 */
public record StoredJob(
        CallRecord record, PendingRollup rollup, @Nullable BatchProgress batch) {
    public StoredJob(CallRecord record, PendingRollup rollup) {
        this(record, rollup, null);
    }

    BatchProgress progress() {
        return requireNonNullElse(batch, BatchProgress.NEW);
    }

    StoredJob withProgress(BatchProgress changed) {
        return new StoredJob(record, rollup, changed);
    }

    StoredJob withRecord(CallRecord changed) {
        return new StoredJob(changed, rollup, batch);
    }

    StoredJob withoutBodies() {
        return record.bodies() instanceof Bodies.Kept ? withRecord(record.withBodies(Bodies.Omitted.BUDGET)) : this;
    }
}
