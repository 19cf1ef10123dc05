package dev.dialtap.internal.job;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.journal.EndedCall;
import dev.dialtap.internal.journal.JournalSlot;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metric;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.RecordCodec;
import dev.dialtap.internal.store.RetryQueue;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.UnreadableRecordException;
import dev.dialtap.internal.tree.CallTrees;
import dev.dialtap.internal.tree.DeferredEntries;
import dev.dialtap.internal.tree.PendingRollup;
import dev.dialtap.internal.tree.Rollup;
import dev.dialtap.internal.tree.RollupCoordinator;
import dev.dialtap.internal.util.Ids;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What calls do to background jobs: one call creates a job, and others look it up and see it end. */
public final class BackgroundJobs {
    private final String origin = Ids.random(8);
    private final Store store;
    private final JobStore own;
    private final JobLeases leases;
    private final JobCopies copies;
    private final @Nullable UnassignedJobs unassigned;
    private final CallTrees trees;
    private final DeferredEntries deferred;
    private final RollupCoordinator rollups;
    private final RetryQueue retries;
    private final UsageSettings settings;
    private final InstantSource clock;
    private final Metric stored;
    private final FaultReporter faults;
    private volatile boolean closed;

    public BackgroundJobs(
            Store store,
            JobLeases leases,
            JobCopies copies,
            @Nullable UnassignedJobs unassigned,
            CallTrees trees,
            DeferredEntries deferred,
            RollupCoordinator rollups,
            RetryQueue retries,
            UsageSettings settings,
            InstantSource clock,
            Metrics metrics,
            FaultReporter faults) {
        this.store = store;
        this.leases = leases;
        this.copies = copies;
        this.unassigned = unassigned;
        own = store.jobs(settings.jobNamespace());
        this.trees = trees;
        this.deferred = deferred;
        this.rollups = rollups;
        this.retries = retries;
        this.settings = settings;
        this.clock = clock;
        this.faults = faults;
        stored = metrics.get(MetricId.JOBS_STORED);
    }

    /** How long a job's records live: until the scan after its deadline, with a margin for servers that restart. */
    public static Duration lifetime(UsageSettings settings) {
        return settings.jobTtl().plus(settings.scanInterval()).plus(settings.recordTtl());
    }

    /** Hands a creating call's entry to the store, or else writes it now. */
    public void defer(String responseId, StoredJob job, JournalSlot journal, Consumer<CallRecord> export) {
        DeferredEntries.Held held = deferred.hold(job.record(), export, () -> {});
        held.guard(() -> handOver(held, responseId, job.rollup(), journal));
    }

    private void handOver(DeferredEntries.Held held, String responseId, PendingRollup pending, JournalSlot journal) {
        if (closed && !store.isDurable()) {
            writeUnfinished(held, pending, true);
            return;
        }
        if (pending.collects()) {
            trees.keep(pending.position(), lifetime(settings));
        }
        JobHead head = new JobHead(
                new BackgroundJob(
                        responseId, held.entry().deployment(), held.entry().owner()),
                clock.instant().plus(settings.jobTtl()),
                origin);
        StoredJob kept = new StoredJob(held.entry(), pending);
        JobCopies.Copy copy = copies.save(head, kept, journal);
        CompletableFuture<JobStore.Put> answer = put(head, kept)
                .thenCompose(first -> first == JobStore.Put.FULL
                        ? put(head, kept.withoutBodies())
                        : CompletableFuture.completedFuture(first))
                .whenComplete((put, failure) -> {
                    if (put == JobStore.Put.STORED) {
                        copies.stored(copy);
                    } else {
                        copies.refused(copy);
                    }
                });
        held.whenDone(
                answer,
                put -> {
                    switch (put) {
                        case STORED -> held.handOver(stored);
                        case DUPLICATE -> writeUnfinished(held, pending, false);
                        case FULL -> {
                            faults.warn(
                                    "jobs",
                                    () ->
                                            "DialTap has no room for a background job, and writes its entry without the job's usage");
                            writeUnfinished(held, pending, true);
                        }
                    }
                },
                failure -> writeUnfinished(held, pending, !Store.mayHaveHappened(failure)));
    }

    /** Finishes the job that a fetch saw end, if there is one. */
    public void fetched(CallRecord entry) {
        ResponseMetadata response = entry.answer();
        String id = response.id();

        if (id == null || entry.response().status() >= 300 || !JobEnding.isFinal(response)) {
            return;
        }

        AtomicReference<Bodies> bodies = new AtomicReference<>(entry.bodies());
        Bodies afterFailure = entry.bodies() instanceof Bodies.Omitted reason ? reason : Bodies.Omitted.BUDGET;
        // Only these small values wait out an outage, not the fetch and its bodies.

        String owner = entry.owner();
        String deployment = entry.deployment();
        String holder = Ids.random(8);
        retries.start(() -> {
            JobEnding ending = JobEnding.answered(response, bodies.getAndSet(afterFailure));
            return finishFetched(
                    id,
                    head -> head.isFetchedBy(owner, deployment),
                    (from, head) -> from.finish(head, ending, holder).thenApply(billed -> {
                        if (billed) {
                            copies.billedHere(head.address());
                        }
                        return billed;
                    }));
        });
    }

    /** Looks among the unassigned jobs only if this module has no such job of its own, pending or written. */
    private CompletableFuture<Boolean> finishFetched(
            String id, Predicate<JobHead> isMeant, BiFunction<JobLeases, JobHead, CompletableFuture<Boolean>> finish) {
        String file = JobHead.fileOf(id);
        CompletableFuture<JobLeases> keeper = copies.check(file)
                .thenCompose(checked -> unassigned == null
                        ? CompletableFuture.completedFuture(leases)
                        : leases.has(file, isMeant).thenApply(has -> has ? leases : unassigned.leases()));
        return keeper.thenCompose(from -> from.pendingIn(file).thenCompose(heads -> {
            List<JobHead> fetched = heads.stream().filter(isMeant).toList();
            // A fetch that could mean either of two jobs leaves both to the scan.
            return fetched.size() == 1 ? finish.apply(from, fetched.get(0)) : CompletableFuture.completedFuture(false);
        }));
    }

    /** Waits for the store. Of several jobs with one id, the first keeps it. */
    public Optional<BackgroundJob> find(String responseId) {
        String file = JobHead.fileOf(responseId);
        CompletableFuture<List<JobStore.StoredHead>> found = copies.check(file).thenCompose(checked -> own.find(file));
        if (unassigned != null) {
            found = found.thenCombine(unassigned.store().find(file), (ours, others) -> ours.isEmpty() ? others : ours);
        }
        try {
            return Store.await(found).stream()
                    .findFirst()
                    .map(filed -> JobRecords.readHead(filed.head()).job());
        } catch (UnreadableRecordException e) {
            throw new StoreUnavailableException("The job's record cannot be read", e);
        }
    }

    /** Takes on a job that a dead server of this module created. */
    public void adopt(JobHead head, JournalSlot journal) {
        copies.adopt(new JobHead(head.job(), head.deadline(), origin), journal);
    }

    /** Tells the store that a dead server had billed a job, before the lease runs out and another bills it too. */
    public void returnLease(EndedCall.Lease lease, JournalSlot journal) {
        journal.leased(lease);
        leases.complete(lease, journal::leaseReturned);
        if (unassigned != null) {
            unassigned.leases().complete(lease, () -> {});
        }
    }

    /** A job in memory stays with the module that has its prices and its log. One in Redis may outlive that module. */
    public boolean isOurs(JobHead head) {
        return store.isDurable() || head.origin().equals(origin);
    }

    /** Takes this module's jobs back from a store that ends with the application. */
    public void close() {
        closed = true;
        if (!store.isDurable()) {
            leases.forEachPending(() -> true, head -> {
                if (isOurs(head)) {
                    leases.finishAndAwait(head, JobEnding.STOPPED);
                }
            });
        }
        copies.close();
    }

    private CompletableFuture<JobStore.Put> put(JobHead head, StoredJob job) {
        return own.put(head.address(), RecordCodec.write(head), RecordCodec.write(job), lifetime(settings));
    }

    /** Counts so far is left out wherever a stored copy of the job may yet be billed for it. */
    private void writeUnfinished(DeferredEntries.Held held, PendingRollup pending, boolean isOnlyCopy) {
        CallRecord entry = held.entry();
        held.replace(Rollup.PARTIAL.addTo(isOnlyCopy ? entry : entry.withCharges(Charges.unpriced(null))));
        rollups.rollUp(held, pending);
    }
}
