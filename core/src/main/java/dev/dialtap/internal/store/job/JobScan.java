package dev.dialtap.internal.store.job;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.store.JobState;
import dev.dialtap.internal.util.BackgroundTask;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/** Polls the application's sources for jobs that no client fetches, and expires overdue jobs. */
final class JobScan {
    // Caps the first delay, so that a server that restarts more often than the scan interval still scans.
    private static final Duration LATEST_FIRST_SCAN = Duration.ofSeconds(10);

    private final JobContext context;
    private final JobLeases leases;
    private final JobFetcher fetcher;
    private final Batches batches;
    private final Predicate<JobHead> isOurs;
    private final BackgroundTask task;

    JobScan(JobContext context, JobLeases leases, JobFetcher fetcher, Batches batches, Predicate<JobHead> isOurs) {
        this.context = context;
        this.leases = leases;
        this.fetcher = fetcher;
        this.batches = batches;
        this.isOurs = isOurs;
        task = context.background().task("scanning background jobs", this::scan);
    }

    void start() {
        Duration interval = context.settings().jobs().scanInterval();
        task.start(interval.compareTo(LATEST_FIRST_SCAN) < 0 ? interval : LATEST_FIRST_SCAN, interval);
    }

    void stop() {
        task.stop();
    }

    /**
     * Asks the sources at once about a job that a client has deleted. The upstream has forgotten the job, so a source
     * can know its usage only from memory, which a restart before the next scan would lose.
     */
    void deleted(String responseId) {
        String file = JobHead.fileOf(responseId);
        context.retries().start(() -> leases.lookUp(file).thenAccept(jobs -> jobs.forEach(this::billIfEnded)));
    }

    private void scan() {
        try {
            new NamespaceMove(context, leases, fetcher).run(() -> !task.isStopped());
            leases.forEachPending(context.jobs(), () -> !task.isStopped(), this::look);
        } catch (StoreUnavailableException e) {
            // The store has counted and reported the failure, and the next scan starts over.
        }
    }

    /** Does not block, since it may run on a store thread. */
    private void billIfEnded(JobLeases.Job job) {
        JobHead head = job.head();
        if (job.state() == JobState.PENDING && isOurs.test(head)) {
            Runnable ask = () -> fetcher.endingOf(head).ifPresent(ending -> leases.finishWithRetries(head, ending));
            context.background().task("billing a deleted job", ask).submit();
        }
    }

    /**
     * Checks one job. The sources are asked even about an overdue job, so that a job that ended late is still billed.
     */
    private void look(JobHead head) {
        if (!isOurs.test(head)) {
            return;
        }
        if (head.isBatch()) {
            batches.review(head);
            return;
        }
        Optional<JobEnding> ending =
                fetcher.endingOf(head).or(() -> mayExpire(head) ? Optional.of(JobEnding.EXPIRED) : Optional.empty());
        if (ending.isPresent() && !task.isStopped()) {
            leases.finishAndAwait(head, ending.get());
        }
    }

    /** An interrupted source may have given no answer, although it knows the job's usage. */
    private boolean mayExpire(JobHead head) {
        return context.isOverdue(head) && !Thread.currentThread().isInterrupted();
    }
}
