package dev.dialtap.internal.store.job;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.log.journal.EndedCall;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.batch.BatchPath;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.UnreadableRecordException;
import dev.dialtap.internal.record.batch.BatchCapture;
import dev.dialtap.internal.record.batch.BatchEntries;
import dev.dialtap.internal.record.batch.BatchReport;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.RecordCodec;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.tree.DeferredEntries;
import dev.dialtap.internal.store.tree.PendingRollup;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.util.BackgroundTask;
import dev.dialtap.internal.util.Ids;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** One web module's background jobs: a call creates a job, and a later fetch or the scan sees it end and bills it. */
public final class Jobs {
    // How often the journal's copies are checked against the store. If another server bills a job and Redis loses it
    // before the next check, the job is restored and billed twice.
    private static final Duration COPY_CHECK = Duration.ofSeconds(2);

    private final String origin = Ids.random(8);
    private final JobContext context;
    private final JobWriter writer;
    private final JobCopies copies;
    private final JobLeases leases;
    private final JobFetches fetches;
    private final Batches batches;
    private final JobScan scan;
    private final BackgroundTask copyCheck;
    private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.STARTING);

    private enum Phase {
        STARTING,
        SCANNING,
        CLOSED
    }

    /** {@code inMemory} is shared by all of the application's modules whose store is in memory. */
    public Jobs(JobContext context, JobWriter writer, JobFetcher fetcher, Collection<JobCopies> inMemory) {
        this.context = context;
        this.writer = writer;
        copies = new JobCopies(context, writer, inMemory);
        leases = new JobLeases(context, copies, writer);
        fetches = new JobFetches(context, leases, copies);
        batches = new Batches(context, leases, copies, writer);
        scan = new JobScan(context, leases, fetcher, batches, this::isOurs);
        copyCheck = context.background().task("checking background jobs against the journal", this::checkCopies);
        context.store().onReconnect(this::reconnected);
    }

    /** Starts the scan, and the comparison of the journal's copies with the store. */
    public void startScan() {
        phase.compareAndSet(Phase.STARTING, Phase.SCANNING);
        scan.start();
        Duration interval = context.settings().jobs().scanInterval();
        copyCheck.start(Duration.ZERO, interval.compareTo(COPY_CHECK) < 0 ? interval : COPY_CHECK);
    }

    /** Hands a creating call's entry to the store, or to the journal while the store is down. If both fail, it is written now. */
    public void defer(String responseId, StoredJob job, JournalSlot journal) {
        DeferredEntries.Held held = writer.hold(job.record(), journal);
        held.guard(() -> handOver(held, responseId, job.withRecord(held.entry()), journal));
    }

    /** Bills the job that a client's fetch saw end, or that the client deleted, if there is one. */
    public void fetched(CallRecord entry) {
        String id = entry.answer().id();
        if (id == null || entry.response().status() >= 300) {
            return;
        }
        if (JobEnding.isFinal(entry.answer())) {
            fetches.take(id, entry);
        } else if (entry.request().method().equals("DELETE")) {
            scan.deleted(id);
        }
    }

    /** A batch capture for a new call, in case it proves to be a call to a batch API. */
    public BatchCapture newBatchCapture() {
        return batches.newCapture();
    }

    /** Stores the batch that a call created, or bills the batch that it saw end. The call has an entry of its own. */
    public void batchCallEnded(CallRecord call, BatchCapture.Captured captured) {
        BatchReport report = captured.report();
        if (captured.outOfRoom()) {
            batches.warnOfNoRoom();
        }
        String created = report.createdBatch();
        if (created != null) {
            context.metric(MetricId.CALLS).add(1);
            defer(created, new StoredJob(BatchEntries.pending(call, created), PendingRollup.none()), context.newSlot());
        }
        // A file without answers is a batch's error file, which must not end the batch.
        if (report.end() != null
                || report.showsSpend()
                || (report.download() != null && report.action() == BatchPath.Action.RESULTS)) {
            batches.take(call, report);
        }
    }

    /** Finds the job with this response id, blocking on the store. Of several, it returns the first stored. */
    public Optional<BackgroundJob> find(String responseId) {
        String file = JobHead.fileOf(responseId);
        try {
            return Store.await(copies.check(file)
                            .thenCompose(checked -> context.jobs().find(file)))
                    .stream()
                    .findFirst()
                    .map(filed -> JobRecords.readHead(filed.head()).job());
        } catch (UnreadableRecordException e) {
            throw new StoreUnavailableException("The job's record cannot be read", e);
        }
    }

    /** Restores a job, or a fetch of one, that an earlier run of this module left in its journal. */
    public void adopt(JournaledJob left, JournalSlot journal) {
        if (left.job().record().is(Route.Kind.FETCH)) {
            fetches.resume(left, journal);
        } else if (!batches.adopt(left, journal)) {
            copies.adopt(context.isDurable() ? left.head() : left.head().withOrigin(origin), journal);
        }
    }

    /** Tells the store that a dead server had billed a job, before the lease runs out and another server bills it too. */
    public void returnLease(EndedCall.Lease lease, JournalSlot journal) {
        journal.leased(lease);
        leases.complete(lease, journal);
    }

    /** Restores the jobs that the store has lost from the journal. Waits for the store. */
    public void checkCopies() {
        copies.checkSome(() -> phase.get() != Phase.CLOSED && context.store().isPartlyUp());
    }

    /** Stops the scan. With the in-memory store, also writes a stand-in line for each of this module's pending jobs, and leaves them in the journal for the next start to bill. */
    public void close() {
        phase.set(Phase.CLOSED);
        scan.stop();
        copyCheck.stop();
        batches.close();
        if (!context.isDurable()) {
            leases.forEachPending(context.jobs(), () -> true, head -> {
                if (isOurs(head)) {
                    suspend(head);
                }
            });
            copies.releasePending();
        }
    }

    private void handOver(DeferredEntries.Held held, String responseId, StoredJob job, JournalSlot journal) {
        CallRecord entry = job.record();
        JobHead head = new JobHead(
                new BackgroundJob(responseId, entry.deployment(), entry.owner()),
                context.nextDeadline(),
                origin,
                requireNonNull(entry.llm()).api());
        if (phase.get() == Phase.CLOSED && !context.isDurable()) {
            copies.save(head, job, context.newSlot());
            writer.writeUnfinished(
                    held, job.rollup(), copies.leave(head.address()).isEmpty());
            return;
        }
        writer.keepTree(job.rollup(), context.lifetime(head));
        leases.forgetBilled(head);
        JobCopy copy = copies.save(head, job, journal);
        boolean journaled = copies.has(copy);
        if (journaled) {
            held.journaled();
        }

        held.whenDone(
                put(head, job).whenComplete((put, failure) -> copies.answered(copy, journaled, put, failure)),
                put -> {
                    if (put == JobStore.Put.STORED || (put == JobStore.Put.FULL && journaled)) {
                        held.handOver();
                    } else if (put == JobStore.Put.DUPLICATE && head.isBatch()) {
                        journal.done();
                        held.handOver();
                    } else if (put == JobStore.Put.DUPLICATE) {
                        writer.writeUnfinished(held, job.rollup(), false);
                    } else {
                        context.warn(
                                "jobs",
                                "DialTap has no room for a background job in its store or its journal, and writes its entry without the job's usage");
                        writer.writeUnfinished(held, job.rollup(), true);
                    }
                },
                failure -> {
                    if (journaled) {
                        held.handOver();
                    } else {
                        writer.writeUnfinished(held, job.rollup(), !Store.mayHaveHappened(failure));
                    }
                });
    }

    /** Stores the job, and retries without its bodies if the store is full. */
    private CompletableFuture<JobStore.Put> put(JobHead head, StoredJob job) {
        Function<StoredJob, CompletableFuture<JobStore.Put>> put = kept -> context.put(head, RecordCodec.write(kept));
        return completedFuture(job)
                .thenCompose(put)
                .thenCompose(
                        first -> first == JobStore.Put.FULL ? put.apply(job.withoutBodies()) : completedFuture(first));
    }

    /**
     * Leaves the job in the journal for the next start to bill. Writes a placeholder line, unless the job comes from an
     * earlier run.
     */
    private void suspend(JobHead head) {
        Optional<JobCopy> copy = copies.leave(head.address());
        if (copy.filter(JobCopy::isFromEarlierRun).isPresent()) {
            leases.markWritten(head);
        } else {
            leases.finishAndAwait(head, copy.isPresent() ? JobEnding.SUSPENDED : JobEnding.STOPPED);
        }
    }

    private void reconnected() {
        if (phase.get() != Phase.CLOSED) {
            leases.resendBilled();
        }
        // Submit only once the web module has started: an earlier task would block one of the server's threads until
        // then.
        if (phase.get() == Phase.SCANNING) {
            copyCheck.submit();
        }
    }

    /**
     * Whether this module may bill the job. With the in-memory store only the job's creator may, since it has the right
     * prices and log. With Redis any module may, since a job can outlive its creator.
     */
    private boolean isOurs(JobHead head) {
        return context.isDurable() || head.origin().equals(origin);
    }
}
