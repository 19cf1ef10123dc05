package dev.dialtap.internal.store.job;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.store.JobState;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.RecordCodec;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoredRecord;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The journal's copies of the jobs that this web module created. They restore jobs that the store has lost: the
 * in-memory store in a restart, and Redis in an outage, a failover, an eviction or a restart without its data.
 */
public final class JobCopies {
    private static final int CHECKS_AT_ONCE = 1_000;

    private final JobContext context;
    private final JobStore store;
    private final JobWriter writer;
    // The modules whose copies this one may update or drop: all that share the in-memory store, or with Redis only
    // itself.
    private final Collection<JobCopies> creators;
    // By file, then slot.
    private final ConcurrentNavigableMap<String, JobCopy> copies = new ConcurrentSkipListMap<>();
    private volatile String lastChecked = "";

    /** A job whose copy was removed so that its entry can be written. The entry reuses the copy's journal slot. */
    record Taken(JobHead head, StoredJob job, JournalSlot slot) {}

    /** {@code inMemory} is shared by all of the application's modules whose store is in memory. */
    JobCopies(JobContext context, JobWriter writer, Collection<JobCopies> inMemory) {
        this.context = context;
        this.writer = writer;
        store = context.jobs();
        creators = context.isDurable() ? new ArrayList<>() : inMemory;
        creators.add(this);
    }

    /**
     * Journals a copy of the job. Call this before sending the job, so that the copy exists before any server claims
     * it.
     */
    JobCopy save(JobHead head, StoredJob job, JournalSlot slot) {
        new JournaledJob(head, job).saveIn(slot);
        JobCopy copy = new JobCopy(head, slot, JobState.SENDING);
        if (slot.isKept()) {
            copies.putIfAbsent(keyOf(copy), copy);
        }
        return copy;
    }

    /** False if the copy was removed, or was never added because the journal was full or its address was taken. */
    boolean has(JobCopy copy) {
        return copy.equals(copies.get(keyOf(copy)));
    }

    /**
     * Handles the store's answer to the first put. {@code listed} is what {@link #has} said before the job was sent. A
     * duplicate's copy is dropped, and its entry takes over the slot.
     */
    void answered(JobCopy copy, boolean listed, JobStore.@Nullable Put put, @Nullable Throwable failure) {
        if (put == JobStore.Put.DUPLICATE) {
            remove(copy);
        } else if (put == JobStore.Put.STORED && !listed && copy.slot.isKept()) {
            // The store accepted this job, so an earlier job with the same address has ended.
            JobCopy earlier = copies.put(keyOf(copy), copy);
            if (earlier != null) {
                earlier.slot.done();
            }
        }
        copy.settle(JobState.UNSENT, put, failure);
    }

    /** Updates the copy of a job that this module has leased. */
    void update(JobHead head, StoredJob job) {
        for (JobCopies module : creators) {
            JobCopy copy = module.copies.get(keyOf(head.address()));
            if (copy != null) {
                new JournaledJob(copy.head, job).saveIn(copy.slot);
            }
        }
    }

    /** Restores a job's copy from the journal of an earlier run. */
    void adopt(JobHead head, JournalSlot slot) {
        if (copies.putIfAbsent(keyOf(head.address()), new JobCopy(head, slot, JobState.IN_DOUBT)) != null) {
            slot.done();
        }
    }

    /**
     * Removes and returns the file's only matching job, if it never reached the store. No other server can bill it, so
     * it needs no lease.
     */
    Optional<Taken> takeUnsent(String file, Predicate<JobHead> matches) {
        List<JobCopy> matching =
                inFile(file).stream().filter(copy -> matches.test(copy.head)).toList();
        if (matching.size() != 1 || !matching.get(0).beginSending(JobState.UNSENT)) {
            return Optional.empty();
        }
        JobCopy copy = matching.get(0);
        try {
            return copy.read().filter(job -> remove(copy)).map(job -> new Taken(copy.head, job, copy.slot));
        } finally {
            copy.settle(JobState.UNSENT);
        }
    }

    /** Stops tracking a job's copy. It stays in the journal, for the caller to reuse or for the next start. */
    Optional<JobCopy> leave(JobStore.Address job) {
        return Optional.ofNullable(copies.remove(keyOf(job)));
    }

    /** Drops the other modules' copies of a job that this one has billed, or recovery would restore the job. */
    void dropInOtherModules(JobStore.Address job) {
        for (JobCopies creator : creators) {
            if (!creator.equals(this)) {
                creator.leave(job).ifPresent(copy -> copy.slot.done());
            }
        }
    }

    /**
     * Checks up to {@link #CHECKS_AT_ONCE} copies against the store, resuming after the last one checked. It blocks,
     * and stops early once {@code goOn} is false.
     */
    void checkSome(BooleanSupplier goOn) {
        for (int left = Math.min(CHECKS_AT_ONCE, copies.size()); left > 0 && goOn.getAsBoolean(); left--) {
            Map.Entry<String, JobCopy> after = copies.higherEntry(lastChecked);
            Map.Entry<String, JobCopy> next = after != null ? after : copies.firstEntry();
            if (next == null) {
                return;
            }
            lastChecked = next.getKey();
            try {
                Store.await(check(next.getValue()));
            } catch (StoreUnavailableException e) {
                // The store has counted the failure. Continue, since other jobs may be on a working Redis node.
            }
        }
    }

    /** Restores the file's jobs that the store has lost, so that a following lookup finds them. */
    CompletableFuture<?> check(String file) {
        return CompletableFuture.allOf(inFile(file).stream().map(this::check).toArray(CompletableFuture<?>[]::new));
    }

    /** Frees the pending copies at shutdown. By then another module has written their jobs from the in-memory store. */
    void releasePending() {
        copies.values().stream()
                .filter(copy -> copy.state() == JobState.PENDING)
                .forEach(this::release);
    }

    private CompletableFuture<@Nullable Void> check(JobCopy copy) {
        JobState before = copy.state();
        if (!has(copy)) {
            return completedFuture(null);
        }
        if (before == JobState.SENDING) {
            return copy.settled().thenCompose(settled -> check(copy));
        }
        if (before == JobState.UNSENT) {
            return restore(copy, before);
        }
        return stateInStore(copy.head.address(), before).thenCompose(found -> {
            if (found == JobState.WRITTEN) {
                release(copy);
            }
            return found == JobState.UNSENT ? restore(copy, before) : completedFuture(null);
        });
    }

    private CompletableFuture<JobState> stateInStore(JobStore.Address job, JobState lastKnown) {
        // The in-memory store forgets a job only after its entry is written.
        JobState ifMissing = !context.isDurable() && lastKnown == JobState.PENDING ? JobState.WRITTEN : JobState.UNSENT;
        return store.find(job.file())
                .thenApply(filed -> filed.stream()
                        .filter(each -> each.address().equals(job))
                        .map(JobStore.StoredHead::state)
                        .findFirst()
                        .orElse(ifMissing));
    }

    private CompletableFuture<@Nullable Void> restore(JobCopy copy, JobState before) {
        StoredJob job = copy.read().orElse(null);
        if (job == null || !has(copy)) {
            return completedFuture(null);
        }
        StoredRecord entry = RecordCodec.write(job);
        Duration lifetime = context.lifetime(copy.head);
        boolean tooOld = context.nextDeadline().isAfter(copy.head.deadline().plus(lifetime));
        boolean neverStored = before == JobState.UNSENT;
        if (!copy.beginSending(before)) {
            return check(copy);
        }
        if (tooOld && context.isDurable() && !neverStored) {
            // The job has expired in Redis and may have been billed, so write a line without usage to avoid billing it
            // twice.
            writeOff(copy, job, JobEnding.EXPIRED);
            return completedFuture(null);
        }
        CompletableFuture<JobStore.Put> answer =
                neverStored ? context.put(copy.head, entry) : context.putBack(copy.head, entry);
        return answer.whenComplete((put, failure) -> {
                    if (put == JobStore.Put.DUPLICATE && neverStored) {
                        writeOff(copy, job, JobEnding.DUPLICATE);
                    } else if (put == JobStore.Put.FULL && tooOld) {
                        writeOff(copy, job, JobEnding.EXPIRED);
                    } else {
                        copy.settle(before, put, failure);
                    }
                })
                .thenAccept(put -> {
                    if (put == JobStore.Put.STORED) {
                        context.retries().start(() -> context.linkResultFile(copy.head, job));
                        context.metric(MetricId.JOBS_RESTORED).add(1);
                        context.warn(
                                "restored jobs",
                                "The job store lacked background jobs. DialTap restored them from its journal, without their bodies");
                    }
                });
    }

    /** Abandons a job in state {@code SENDING}, and writes a line without usage for it. */
    private void writeOff(JobCopy copy, StoredJob job, JobEnding ending) {
        boolean removed = remove(copy);
        copy.settle(JobState.WRITTEN);
        if (removed) {
            writer.write(job, ending, context.now(), copy.slot, () -> {});
        }
    }

    private void release(JobCopy copy) {
        if (remove(copy)) {
            copy.slot.done();
        }
    }

    private boolean remove(JobCopy copy) {
        return copies.remove(keyOf(copy), copy);
    }

    private Collection<JobCopy> inFile(String file) {
        return copies.subMap(file, file + "~").values();
    }

    private static String keyOf(JobCopy copy) {
        return keyOf(copy.head.address());
    }

    private static String keyOf(JobStore.Address job) {
        return job.file() + job.slot();
    }
}
