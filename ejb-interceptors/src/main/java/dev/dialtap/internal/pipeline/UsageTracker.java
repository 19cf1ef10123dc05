package dev.dialtap.internal.pipeline;

import dev.dialtap.internal.job.BackgroundJobs;
import dev.dialtap.internal.job.JobFetcher;
import dev.dialtap.internal.job.JobLeases;
import dev.dialtap.internal.job.JobScan;
import dev.dialtap.internal.job.UnassignedJobs;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.pricing.Pricing;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.RetryQueue;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.redis.RedisJobs;
import dev.dialtap.internal.tree.CallNode;
import dev.dialtap.internal.tree.CallTrees;
import dev.dialtap.internal.tree.DeferredEntries;
import dev.dialtap.internal.tree.RollupCoordinator;
import dev.dialtap.internal.util.Scheduler;
import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The ledger of one web module. */
public final class UsageTracker implements Ledger, AutoCloseable {
    private final Books books;
    private final DeferredEntries deferred;
    private final JobScan scan;
    private final Duration patience;
    private final boolean sharesJobs;
    private final AtomicBoolean closed = new AtomicBoolean();

    /**
     * Opens the store that the settings name, without waiting for it.
     *
     * @param jobEnded is shown the priced entry of each background job that this module finishes
     * @param executor runs the scan and writes deferred entries; it may reject tasks
     * @param maxBodyBytes where the body of a job that the scan fetches is cut
     */
    public UsageTracker(
            UsageSettings settings,
            StoreRegistry stores,
            Consumer<CallRecord> log,
            Consumer<CallRecord> jobEnded,
            Executor executor,
            Supplier<List<BackgroundJobSource>> sources,
            Metrics meters,
            FaultReporter faults,
            InstantSource clock,
            int maxBodyBytes) {
        Store store = stores.open(settings, clock);
        Scheduler ticker = stores.ticker();
        StoreLimits limits = stores.limits();
        Pricing pricing = new Pricing(settings.prices());
        RetryQueue retries = new RetryQueue(store, ticker, clock, BackgroundJobs.lifetime(settings), faults);
        CallTrees trees = new CallTrees(store.trees(), retries, settings.recordTtl(), limits.treeSize(), faults);
        deferred = new DeferredEntries(log, executor, limits, meters, faults);
        RollupCoordinator settlements =
                new RollupCoordinator(trees, deferred, ticker, clock, settings.childWait(), limits.treeSize());
        Function<JobStore, JobLeases> claimsOn = kept -> new JobLeases(
                kept, pricing, jobEnded, deferred, settlements, retries, settings.childWait(), clock, meters, faults);
        JobLeases claims = claimsOn.apply(store.jobs(settings.jobNamespace()));
        UnassignedJobs unassigned = null;
        if (settings.jobNamespace() != null && store.jobs(null) instanceof RedisJobs shared) {
            unassigned = new UnassignedJobs(shared, claimsOn.apply(shared), sources, settings.scanInterval());
        }
        sharesJobs = store.isDurable();
        BackgroundJobs jobs = new BackgroundJobs(
                store, claims, unassigned, trees, deferred, settlements, retries, settings, clock, meters, faults);
        scan = new JobScan(
                claims,
                unassigned,
                jobs::isOurs,
                new JobFetcher(sources, maxBodyBytes, faults),
                ticker,
                executor,
                settings.scanInterval(),
                clock,
                faults);
        books = new Books(pricing, trees, settlements, jobs, retries, log, limits, faults);
        // A waiting entry needs at most its pause, the operation underway and a last one.
        patience = settings.storeTimeout().multipliedBy(2).plusMillis(500);
    }

    /** Starts the scan for background jobs. */
    public void start() {
        scan.start();
    }

    /** Whether its jobs are in Redis, where the scan of any server of the web module finds them. */
    public boolean sharesJobs() {
        return sharesJobs;
    }

    @Override
    public Account open() {
        return new CallNode(books);
    }

    @Override
    public Optional<BackgroundJob> job(String responseId) {
        return books.jobs().find(responseId);
    }

    /** Passes on every entry that this module holds, and those of its jobs that would be lost with the application. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            scan.stop();
            books.faults().guard("writing background jobs at shutdown", books.jobs()::close);
            // Claims that are underway become deferred entries, and those in turn leave writes for the store.
            books.retries().flush(patience);
            deferred.close(patience);
            books.retries().flush(patience);
        }
    }
}
