package dev.dialtap.internal.job;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.util.Scheduler;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks after the jobs that no client fetches: asks the application about each, and gives up on overdue ones. */
public final class JobScan {
    // A server that restarts more often than it scans must still get to scan.
    private static final Duration LATEST_FIRST_SCAN = Duration.ofSeconds(10);

    private final JobLeases leases;
    private final @Nullable UnassignedJobs unassigned;
    private final Predicate<JobHead> isOurs;
    private final JobFetcher fetcher;
    private final Scheduler scheduler;
    private final Executor executor;
    private final Duration interval;
    private final InstantSource clock;
    private final FaultReporter faults;
    private final AtomicBoolean running = new AtomicBoolean();
    private volatile @Nullable Future<?> schedule;
    private volatile boolean stopped;

    public JobScan(
            JobLeases leases,
            @Nullable UnassignedJobs unassigned,
            Predicate<JobHead> isOurs,
            JobFetcher fetcher,
            Scheduler scheduler,
            Executor executor,
            Duration interval,
            InstantSource clock,
            FaultReporter faults) {
        this.leases = leases;
        this.unassigned = unassigned;
        this.isOurs = isOurs;
        this.fetcher = fetcher;
        this.scheduler = scheduler;
        this.executor = executor;
        this.interval = interval;
        this.clock = clock;
        this.faults = faults;
    }

    public void start() {
        schedule = scheduler.every(
                interval.compareTo(LATEST_FIRST_SCAN) < 0 ? interval : LATEST_FIRST_SCAN, interval, this::submit);
    }

    public void stop() {
        stopped = true;
        Future<?> started = schedule;
        if (started != null) {
            started.cancel(false);
        }
    }

    private void submit() {
        if (running.compareAndSet(false, true)) {
            try {
                executor.execute(() -> faults.guard("scanning background jobs", this::scan));
            } catch (RuntimeException rejected) {
                running.set(false);
            }
        }
    }

    private void scan() {
        try {
            leases.forEachPending(
                    () -> !stopped, head -> look(leases, head, overdue -> Optional.of(JobEnding.EXPIRED)));
            if (unassigned != null) {
                JobLeases shared = unassigned.leases();
                shared.forEachPending(() -> !stopped, head -> look(shared, head, unassigned::expiryOf));
            }
        } catch (StoreUnavailableException e) {
            // The store has counted and reported it, and the next scan starts over.
        } finally {
            running.set(false);
        }
    }

    /** Even an overdue job is asked about first, so that one which ended late is still billed. */
    private void look(JobLeases from, JobHead head, Function<JobHead, Optional<JobEnding>> expiry) {
        if (!isOurs.test(head)) {
            return;
        }
        Optional<JobEnding> ending = fetcher.endingOf(head.job())
                .or(() -> clock.instant().isBefore(head.deadline()) ? Optional.empty() : expiry.apply(head));
        if (ending.isPresent() && !stopped) {
            from.finishAndAwait(head, ending.get());
        }
    }
}
