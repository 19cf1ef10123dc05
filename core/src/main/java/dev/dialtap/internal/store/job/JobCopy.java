package dev.dialtap.internal.store.job;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.store.JobState;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.Store;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A job's slot in its creator's journal, and its last known state in the store. The job is not on the heap. */
final class JobCopy {
    final JobHead head;
    final JournalSlot slot;
    private final boolean fromEarlierRun;

    // Both are written only under this object's lock.
    private volatile JobState state;
    private volatile CompletableFuture<Boolean> answer = new CompletableFuture<>();

    /** {@code state} is {@code SENDING} for a new job, and {@code IN_DOUBT} for a recovered one. */
    JobCopy(JobHead head, JournalSlot slot, JobState state) {
        this.head = head;
        this.slot = slot;
        this.state = state;
        fromEarlierRun = state == JobState.IN_DOUBT;
    }

    JobState state() {
        return state;
    }

    boolean isFromEarlierRun() {
        return fromEarlierRun;
    }

    Optional<StoredJob> read() {
        return JournaledJob.in(slot).map(JournaledJob::job);
    }

    /**
     * Moves to {@code SENDING}, which keeps other threads from sending the job until {@link #settle}. Returns false if
     * the state is not {@code from}.
     */
    synchronized boolean beginSending(JobState from) {
        if (state != from) {
            return false;
        }
        answer = new CompletableFuture<>();
        state = JobState.SENDING;
        return true;
    }

    /** Completes when the copy leaves {@code SENDING}. */
    CompletableFuture<?> settled() {
        return answer;
    }

    void settle(JobState to) {
        CompletableFuture<Boolean> awaited;
        synchronized (this) {
            awaited = answer;
            state = to;
        }
        awaited.complete(true);
    }

    /** Updates the state from the result or failure of a put. */
    void settle(JobState before, JobStore.@Nullable Put put, @Nullable Throwable failure) {
        if (failure != null) {
            boolean mayBeStored = before == JobState.UNSENT && Store.mayHaveHappened(Store.unwrap(failure));
            settle(mayBeStored ? JobState.IN_DOUBT : before);
            return;
        }
        settle(
                switch (requireNonNull(put)) {
                    case STORED -> JobState.PENDING;
                    case FULL -> JobState.UNSENT;
                    case DUPLICATE -> JobState.IN_DOUBT;
                });
    }
}
