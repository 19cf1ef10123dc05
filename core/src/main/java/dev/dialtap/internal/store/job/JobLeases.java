package dev.dialtap.internal.store.job;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.log.journal.EndedCall;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.record.UnreadableRecordException;
import dev.dialtap.internal.store.JobState;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.RecordCodec;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.util.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Claims ended jobs from the store. A lease ensures that only one server writes the entry, and lets another take over
 * if that server dies.
 */
final class JobLeases {
    private static final Duration LEASE_MARGIN = Duration.ofMinutes(2);
    // Sized for a planned failover, which loses about ten seconds of writes to the old primary.
    private static final int BILLED_KEPT = 2_000;

    private final JobContext context;
    private final JobStore store;
    private final JobCopies copies;
    private final JobWriter writer;
    // The jobs that this module billed last, oldest first. After a failover, Redis may lack the last writes and hand
    // these jobs out again.
    private final Set<JobHead> billed = Collections.synchronizedSet(new LinkedHashSet<>());

    record Job(JobHead head, JobState state) {}

    JobLeases(JobContext context, JobCopies copies, JobWriter writer) {
        this.context = context;
        this.copies = copies;
        this.writer = writer;
        store = context.jobs();
    }

    /** Marks the recently billed jobs as written again, since a failover may have lost those writes. */
    void resendBilled() {
        List.copyOf(billed).forEach(this::markWritten);
    }

    /**
     * Forgets that a job with this head was billed. Call this before storing a new job, which may have an equal head.
     */
    void forgetBilled(JobHead head) {
        billed.remove(head);
    }

    /** The jobs in a file. Unreadable records are skipped, since a later release may be able to read them. */
    CompletableFuture<List<Job>> jobsIn(JobStore jobs, String file) {
        return jobs.find(file)
                .thenApply(filed -> filed.stream()
                        .flatMap(job -> read(() -> new Job(JobRecords.readHead(job.head()), job.state())).stream())
                        .toList());
    }

    /** The jobs in a file of this module's namespace, after restoring any that the store has lost. */
    CompletableFuture<List<Job>> lookUp(String file) {
        return copies.check(file).thenCompose(checked -> jobsIn(store, file));
    }

    /** Visits the pending jobs until {@code goOn} is false. Blocks on the store. */
    void forEachPending(JobStore jobs, BooleanSupplier goOn, Consumer<JobHead> visit) {
        List<String> files = Store.await(jobs.pending(""));
        while (!files.isEmpty()) {
            for (String file : files) {
                if (!goOn.getAsBoolean()) {
                    return;
                }
                try {
                    Store.await(jobsIn(jobs, file)).stream()
                            .filter(job -> job.state() == JobState.PENDING)
                            .map(Job::head)
                            .forEach(visit);
                } catch (StoreUnavailableException e) {
                    // The store has counted the failure. Continue, since other files may be on a working Redis node.
                }
            }
            files = Store.await(jobs.pending(files.get(files.size() - 1)));
        }
    }

    Instant endOfLease(Instant from) {
        return from.plus(context.settings().childWait()).plus(LEASE_MARGIN);
    }

    /** Takes or renews the lease. Empty if the job is written, or another holder has the lease. */
    CompletableFuture<Optional<StoredJob>> claim(JobHead head, String holder, Instant now) {
        if (billed.contains(head)) {
            markWritten(head);
            return completedFuture(Optional.empty());
        }
        return store.claim(head.address(), new JobStore.Lease(holder, now, endOfLease(now)))
                .thenApply(entry -> entry.flatMap(bytes -> read(() -> JobRecords.readJob(bytes))));
    }

    /** Writes the entry of a job that this holder has claimed, and then returns the lease. */
    void write(JobHead head, String holder, StoredJob job, JobEnding ending, Instant now) {
        context.faults().guard("finishing a background job", () -> {
            EndedCall.Lease held = new EndedCall.Lease(
                    new EndedCall.Job(head.address().file(), head.address().slot()), holder);
            JournalSlot slot =
                    copies.leave(head.address()).map(copy -> copy.slot).orElseGet(context::newSlot);
            slot.leased(held);
            writer.write(
                    job,
                    ending,
                    now,
                    slot,
                    () -> context.faults().guard("marking a background job as written", () -> complete(held, slot)));
            rememberBilled(head);
            copies.dropInOtherModules(head.address());
        });
    }

    /** Claims the job and writes its entry; yields false if the claim fails. Safe to retry with the same holder. */
    CompletableFuture<Boolean> finish(JobHead head, JobEnding ending, String holder) {
        Instant now = context.now();
        return claim(head, holder, now).thenApply(claimed -> {
            claimed.ifPresent(job -> write(head, holder, job, ending, now));
            return claimed.isPresent();
        });
    }

    /** Finishes the job and waits for the store. If the store fails, the lease expires and a later scan tries again. */
    void finishAndAwait(JobHead head, JobEnding ending) {
        Store.await(context.retries().track(finish(head, ending, Ids.random(8))));
    }

    /** Finishes the job without waiting, and retries while the store is down. */
    void finishWithRetries(JobHead head, JobEnding ending) {
        String holder = Ids.random(8);
        context.retries().start(() -> finish(head, ending, holder));
    }

    /** Writes the entry of a job that never reached the store. The store gets only its head. */
    void finishUnsent(JobCopies.Taken unsent, JobEnding ending) {
        writer.write(unsent.job(), ending, context.now(), unsent.slot(), () -> {});
        rememberBilled(unsent.head());
        markWritten(unsent.head());
    }

    /** Marks a job as written in the store, without writing a line. */
    void markWritten(JobHead head) {
        context.retries()
                .start(() -> store.markWritten(head.address(), RecordCodec.write(head), context.lifetime(head)));
    }

    /** Tells the store that the job is billed, and retries until the store has answered. */
    void complete(EndedCall.Lease held, JournalSlot slot) {
        JobStore.Address address =
                new JobStore.Address(held.job().file(), held.job().slot());
        context.retries().start(() -> store.complete(address, held.holder()).thenRun(slot::leaseReturned));
    }

    private void rememberBilled(JobHead head) {
        synchronized (billed) {
            if (billed.add(head) && billed.size() > BILLED_KEPT) {
                billed.remove(billed.iterator().next());
            }
        }
    }

    private <T> Optional<T> read(Supplier<T> reader) {
        try {
            return Optional.of(reader.get());
        } catch (UnreadableRecordException e) {
            context.warn("job record", "DialTap leaves a background job in the store: " + e.getMessage());
            return Optional.empty();
        }
    }
}
