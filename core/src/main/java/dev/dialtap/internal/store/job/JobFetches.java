package dev.dialtap.internal.store.job;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.JobState;
import dev.dialtap.internal.store.tree.PendingRollup;
import dev.dialtap.internal.util.Ids;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Bills a job when a client's fetch shows that it has ended. That fetch may be the only source of the job's usage. */
final class JobFetches {
    /** The pauses between lookups, long enough for a job's creator to restore it or a stale lease to expire. */
    static final List<Duration> PAUSES =
            Stream.of(1, 4, 16, 64, 256).map(Duration::ofSeconds).toList();

    private final JobContext context;
    private final JobLeases leases;
    private final JobCopies copies;
    // Most fetches may be of ordinary responses rather than jobs, so their journal slots and repeat lookups are
    // limited.
    private final Semaphore roomInJournal = new Semaphore(2_000);
    private final Semaphore roomToLookAgain = new Semaphore(10_000);

    /** What is kept of a fetch while the store is down: its response metadata, without its record and bodies. */
    private record Fetch(JobHead head, ResponseMetadata response, Bodies.Omitted noBodies, String holder) {
        boolean matches(JobHead job) {
            return job.isFetchedBy(head.job().owner(), head.job().deployment());
        }

        /** Whether the job matches and existed before this fetch. A later job with the same id has a later deadline. */
        boolean matchesEarlier(JobHead job) {
            return matches(job) && job.deadline().isBefore(head.deadline());
        }
    }

    JobFetches(JobContext context, JobLeases leases, JobCopies copies) {
        this.context = context;
        this.leases = leases;
        this.copies = copies;
    }

    /** Finishes the job that the fetch saw end, if there is one. The journal keeps the fetch until the store has answered. */
    void take(String id, CallRecord entry) {
        JobHead head =
                new JobHead(new BackgroundJob(id, entry.deployment(), entry.owner()), context.nextDeadline(), "", null);
        // The in-memory store answers at once, so its fetches need no journal slot.
        if (!context.isDurable() || !roomInJournal.tryAcquire()) {
            start(head, entry, () -> {});
            return;
        }
        JournalSlot slot = context.newSlot();
        new JournaledJob(head, new StoredJob(entry, PendingRollup.none())).saveIn(slot);
        start(head, entry, () -> {
            slot.done();
            roomInJournal.release();
        });
    }

    /** Goes on with a fetch from the journal of an earlier run. */
    void resume(JournaledJob fetch, JournalSlot slot) {
        start(fetch.head(), fetch.job().record(), slot::done);
    }

    private void start(JobHead head, CallRecord entry, Runnable whenAnswered) {
        Bodies.Omitted noBodies = entry.bodies() instanceof Bodies.Omitted reason ? reason : Bodies.Omitted.BUDGET;
        Fetch fetch = new Fetch(head, entry.answer(), noBodies, Ids.random(8));
        AtomicReference<Bodies> bodies = new AtomicReference<>(entry.bodies());
        context.retries()
                .start(() -> finish(fetch, bodies.getAndSet(noBodies), fetch::matches)
                        .thenAccept(settled -> {
                            whenAnswered.run();
                            if (!settled && roomToLookAgain.tryAcquire()) {
                                lookAgain(fetch, 0);
                            }
                        }));
    }

    private void lookAgain(Fetch fetch, int round) {
        context.retries()
                .startAfter(
                        PAUSES.get(round),
                        () -> finish(fetch, fetch.noBodies(), fetch::matchesEarlier)
                                .thenAccept(settled -> {
                                    if (settled || round + 1 == PAUSES.size()) {
                                        roomToLookAgain.release();
                                    } else {
                                        lookAgain(fetch, round + 1);
                                    }
                                }));
    }

    /** Bills the fetch's job. Yields false, for a retry, if the job is missing or leased to another holder. */
    private CompletableFuture<Boolean> finish(Fetch fetch, Bodies bodies, Predicate<JobHead> matches) {
        JobEnding ending = JobEnding.answered(fetch.response(), bodies);
        String file = fetch.head().address().file();
        return copies.check(file).handle((checked, failure) -> failure).thenCompose(failure -> {
            Optional<JobCopies.Taken> unsent = copies.takeUnsent(file, matches);
            if (unsent.isPresent()) {
                leases.finishUnsent(unsent.get(), ending);
                return completedFuture(true);
            }
            return failure != null
                    ? failedFuture(failure)
                    : leases.jobsIn(context.jobs(), file)
                            .thenCompose(all -> finishOnly(
                                    all.stream()
                                            .filter(job -> matches.test(job.head()))
                                            .toList(),
                                    ending,
                                    fetch.holder()));
        });
    }

    private CompletableFuture<Boolean> finishOnly(List<JobLeases.Job> matching, JobEnding ending, String holder) {
        List<JobLeases.Job> pending =
                matching.stream().filter(job -> job.state() == JobState.PENDING).toList();
        // If two pending jobs match, the fetch is ambiguous, so the scan bills them.
        if (pending.size() != 1) {
            return completedFuture(!matching.isEmpty());
        }
        return leases.finish(pending.get(0).head(), ending, holder);
    }
}
