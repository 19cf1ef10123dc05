package dev.dialtap.internal.store.job;

import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/**
 * Moves Redis jobs without a namespace into this module's namespace. Such jobs come from the first release, or from a
 * bean that ran before its web module started. {@code jobs.lua} moves a job to the first namespace that looks it up.
 * The job may belong to any application, so the scan looks it up only if one of this module's sources knows it. No
 * source knows batches, so a batch is moved once it is overdue. It has no bodies that could leak that way.
 */
record NamespaceMove(JobContext context, JobLeases leases, JobFetcher fetcher) {
    private static final Duration MARGIN = Duration.ofMinutes(1);

    void run(BooleanSupplier goOn) {
        if (!context.isDurable() || context.settings().jobs().namespace() == null) {
            return;
        }
        JobStore withoutNamespace = context.store().jobs(null);
        leases.forEachPending(withoutNamespace, goOn, head -> {
            if (head.isBatch() ? context.isOverdue(head) : fetcher.isKnown(head.job())) {
                Store.await(context.jobs().find(head.address().file()));
            } else if (context.isOverdue(head) && isAboutToExpire(withoutNamespace, head)) {
                leases.finishAndAwait(head, NamespaceMove::expiredWithoutBodies);
            }
        });
    }

    /**
     * Whether the job may expire before another scan. The margin is two scan intervals, since a scan itself takes time.
     */
    private boolean isAboutToExpire(JobStore jobs, JobHead head) {
        Duration lastChance =
                context.settings().jobs().scanInterval().multipliedBy(2).plus(MARGIN);
        return Store.await(jobs.timeLeft(head.address().file())).compareTo(lastChance) <= 0;
    }

    /** The bodies are left out because they may be another application's. */
    private static CallRecord expiredWithoutBodies(CallRecord created, Instant now) {
        boolean hasBodies = created.bodies() instanceof Bodies.Kept;
        return JobEnding.EXPIRED.applyTo(hasBodies ? created.withBodies(Bodies.Omitted.SECURED) : created, now);
    }
}
