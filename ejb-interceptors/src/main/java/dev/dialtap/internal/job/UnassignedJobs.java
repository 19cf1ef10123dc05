package dev.dialtap.internal.job;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.redis.RedisJobs;
import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The jobs in Redis that have no namespace, and so may belong to any application. They stay under their keys, where
 * servers of an earlier release compete for the same lease.
 */
public final class UnassignedJobs {
    private static final Duration MARGIN = Duration.ofMinutes(1);

    private final RedisJobs store;
    private final JobLeases claims;
    private final Supplier<List<BackgroundJobSource>> sources;
    private final Duration lastChance;

    public UnassignedJobs(
            RedisJobs store, JobLeases claims, Supplier<List<BackgroundJobSource>> sources, Duration scanInterval) {
        this.store = store;
        this.claims = claims;
        this.sources = sources;
        // Two intervals, since a scan takes time of its own.
        lastChance = scanInterval.multipliedBy(2).plus(MARGIN);
    }

    JobStore store() {
        return store;
    }

    JobLeases claims() {
        return claims;
    }

    /**
     * How this module ends an overdue job; empty to leave it for its owner. One that Redis is about to drop is written
     * anyway, but without the bodies, which may be another application's.
     */
    Optional<JobEnding> expiryOf(JobHead head) {
        if (sources.get().stream().anyMatch(source -> knows(source, head.job()))) {
            return Optional.of(JobEnding.EXPIRED);
        }
        if (Store.await(store.timeLeft(head.address().file())).compareTo(lastChance) > 0) {
            return Optional.empty();
        }
        return Optional.of((created, now) -> JobEnding.EXPIRED.applyTo(withoutBodies(created), now));
    }

    private static CallRecord withoutBodies(CallRecord entry) {
        return entry.bodies() instanceof Bodies.Kept ? entry.withBodies(Bodies.Omitted.SECURED) : entry;
    }

    private static boolean knows(BackgroundJobSource source, BackgroundJob job) {
        try (InputStream body = source.fetch(job).orElse(null)) {
            return body != null;
        } catch (IOException | RuntimeException e) {
            // The scan has just asked this source about this job, and reports its failures.
            return false;
        }
    }
}
