package dev.dialtap.internal.store.module;

import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.RetryQueue;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.job.JobBilling;
import dev.dialtap.internal.store.job.JobContext;
import dev.dialtap.internal.store.job.JobFetcher;
import dev.dialtap.internal.store.job.JobWriter;
import dev.dialtap.internal.store.job.Jobs;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.store.tree.CallTrees;
import dev.dialtap.internal.store.tree.DeferredEntries;
import dev.dialtap.internal.store.tree.RollupCoordinator;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import dev.dialtap.internal.util.Background;
import dev.dialtap.internal.util.Scheduler;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** One web module's use of the store, from its start to its stop: its call trees and its background jobs. */
public final class ModuleStore implements AutoCloseable {
    private final Store store;
    private final RetryQueue retries;
    private final DeferredEntries deferred;
    private final RollupCoordinator rollups;
    private final Jobs jobs;
    private final FaultReporter faults;
    private final Duration closeTimeout;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** What the module's jobs need from outside the store: its sources, its pipeline and its journal. */
    public record JobServices(JobFetcher fetcher, JobBilling billing, Supplier<JournalSlot> newSlot) {}

    /** Opens the store that the settings name, without waiting for it. {@code background} also exports deferred entries. */
    public ModuleStore(
            UsageSettings settings,
            StoreRegistry stores,
            JobServices services,
            Background background,
            Metrics metrics,
            InstantSource clock) {
        faults = background.faults();
        store = stores.open(settings, clock);
        Scheduler scheduler = stores.scheduler();
        StoreLimits limits = stores.limits();
        retries = new RetryQueue(store, scheduler, clock, JobContext.lifetime(settings), faults);
        CallTrees trees = new CallTrees(store.trees(), retries, settings.recordTtl(), limits.treeSize(), faults);
        deferred = new DeferredEntries(background.executor(), limits, metrics, faults);
        rollups = new RollupCoordinator(trees, deferred, scheduler, clock, settings.childWait());
        jobs = new Jobs(
                new JobContext(
                        store,
                        retries,
                        settings,
                        new Monitoring(metrics, faults, clock),
                        background,
                        services.newSlot()),
                new JobWriter(services.billing(), rollups, metrics),
                services.fetcher(),
                stores.copiesInMemory());
        // Long enough for a waiting entry's poll interval, its store operation in flight and one final operation.
        closeTimeout = settings.store().timeout().multipliedBy(2).plusMillis(500);
    }

    /** A tree node for a new call, not yet linked to any other. It does not contact the store. */
    public CallNode newNode() {
        return new CallNode(rollups);
    }

    public Jobs jobs() {
        return jobs;
    }

    public void startScan() {
        jobs.startScan();
    }

    /** Whether the jobs are in Redis, where the scan of any server of the web module finds them. */
    public boolean sharesJobs() {
        return store.isDurable();
    }

    /** Exports all deferred entries, and those of the module's jobs that only the in-memory store holds. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            faults.guard("writing background jobs at shutdown", jobs::close);
            // Flush twice: claims in flight create deferred entries, and closing those queues more store writes.
            retries.flush(closeTimeout);
            deferred.close(closeTimeout);
            retries.flush(closeTimeout);
        }
    }
}
