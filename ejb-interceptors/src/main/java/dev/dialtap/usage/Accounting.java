package dev.dialtap.usage;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.call.Entry;
import dev.dialtap.call.Ledger;
import dev.dialtap.settings.UsageSettings;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meters;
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
public final class Accounting implements Ledger, AutoCloseable {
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
    public Accounting(
            UsageSettings settings,
            Stores stores,
            Consumer<Entry> log,
            Consumer<Entry> jobEnded,
            Executor executor,
            Supplier<List<BackgroundJobSource>> sources,
            Meters meters,
            Faults faults,
            InstantSource clock,
            int maxBodyBytes) {
        Store store = stores.open(settings, clock);
        Ticker ticker = stores.ticker();
        Limits limits = stores.limits();
        Pricing pricing = new Pricing(settings.prices());
        Retries retries = new Retries(store, ticker, clock, Jobs.lifetime(settings), faults);
        Trees trees = new Trees(store.trees(), retries, settings.recordTtl(), limits.treeSize(), faults);
        deferred = new DeferredEntries(log, executor, limits, meters, faults);
        Settlements settlements =
                new Settlements(trees, deferred, ticker, clock, settings.childWait(), limits.treeSize());
        Function<JobStore, JobClaims> claimsOn = kept -> new JobClaims(
                kept, pricing, jobEnded, deferred, settlements, retries, settings.childWait(), clock, meters, faults);
        JobClaims claims = claimsOn.apply(store.jobs(settings.jobNamespace()));
        UnassignedJobs unassigned = null;
        if (settings.jobNamespace() != null && store.jobs(null) instanceof RedisJobs shared) {
            unassigned = new UnassignedJobs(shared, claimsOn.apply(shared), sources, settings.scanInterval());
        }
        sharesJobs = store.isDurable();
        Jobs jobs = new Jobs(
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
        return new CallAccount(books);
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
