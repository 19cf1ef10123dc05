package dev.dialtap.internal.job;

import static java.util.Objects.requireNonNull;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.journal.JournalSlot;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metric;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.RecordCodec;
import dev.dialtap.internal.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The journal's copies of the jobs that this web module created. A store that has lost a job gets it back from here: the one
 * in memory after a kill, and Redis after an eviction or a restart without its data.
 */
public final class JobCopies {
    private static final int CHECKS_AT_ONCE = 1_000;

    private final JobStore store;
    private final @Nullable JobStore unassigned;
    private final boolean durable;
    private final Collection<JobCopies> inMemory;
    private final JobListener listener;
    private final UsageSettings settings;
    private final InstantSource clock;
    private final Metric restored;
    private final Metric claimed;
    private final FaultReporter faults;
    // By file, then slot.
    private final ConcurrentNavigableMap<String, Copy> copies = new ConcurrentSkipListMap<>();
    private volatile String lastChecked = "";

    /** What the journal holds of a job. */
    public record Saved(JobHead head, StoredJob job) {}

    private enum State {
        /** On its way to the store, so its absence means nothing. */
        SENT,
        STORED,
        /** From a dead server's journal. */
        RECOVERED
    }

    /** A job's place in the journal. The record itself is not on the heap. */
    static final class Copy {
        private final JobHead head;
        private final JournalSlot slot;
        private final AtomicReference<State> state;
        private volatile boolean listed;

        private Copy(JobHead head, JournalSlot slot, State state) {
            this.head = head;
            this.slot = slot;
            this.state = new AtomicReference<>(state);
        }

        private String key() {
            return keyOf(head.address());
        }
    }

    /** {@code inMemory} has the copies of each of the application's modules whose store is in memory. */
    public JobCopies(
            Store store,
            Collection<JobCopies> inMemory,
            JobListener listener,
            UsageSettings settings,
            InstantSource clock,
            Metrics metrics,
            FaultReporter faults) {
        this.store = store.jobs(settings.jobNamespace());
        durable = store.isDurable();
        unassigned = durable && settings.jobNamespace() != null ? store.jobs(null) : null;
        this.inMemory = inMemory;
        this.listener = listener;
        this.settings = settings;
        this.clock = clock;
        this.faults = faults;
        restored = metrics.get(MetricId.JOBS_RESTORED);
        claimed = metrics.get(MetricId.JOBS_CLAIMED);
    }

    /** Before the job is sent, so that it has a copy by the time anyone can claim it. */
    Copy save(JobHead head, StoredJob job, JournalSlot slot) {
        slot.job(new Saved(head, new StoredJob(JournalSlot.forJournal(job.record()), job.rollup())));
        Copy copy = new Copy(head, slot, State.SENT);
        if (slot.isKept()) {
            copy.listed = copies.putIfAbsent(copy.key(), copy) == null;
        }
        return copy;
    }

    /** The store took the job. Any earlier job with its address is therefore over. */
    void stored(Copy copy) {
        copy.state.set(State.STORED);
        if (!copy.listed && copy.slot.isKept()) {
            Copy earlier = copies.put(copy.key(), copy);
            if (earlier != null) {
                earlier.slot.done();
            }
        }
    }

    /** The store did not take the job, and its slot goes on with its entry. */
    void refused(Copy copy) {
        copies.remove(copy.key(), copy);
    }

    /** Takes a job from a dead server's journal, under this module's origin. */
    void adopt(JobHead head, JournalSlot slot) {
        if (copies.putIfAbsent(keyOf(head.address()), new Copy(head, slot, State.RECOVERED)) != null) {
            slot.done();
        }
    }

    /** The slot of a job that this module has claimed, if it has the copy. */
    public Optional<JournalSlot> take(JobStore.Address job) {
        return Optional.ofNullable(copies.remove(keyOf(job))).map(copy -> copy.slot);
    }

    /** This module's journal has the job's bill. The copy of another module that created it would bring it back after a kill. */
    void billedHere(JobStore.Address job) {
        if (!durable) {
            inMemory.forEach(creator -> creator.take(job).ifPresent(JournalSlot::done));
        }
    }

    /** Compares the next copies in turn with the store, waiting for it between them, for as long as the condition holds. */
    public void checkSome(BooleanSupplier goOn) {
        for (int left = Math.min(CHECKS_AT_ONCE, copies.size()); left > 0 && goOn.getAsBoolean(); left--) {
            Map.Entry<String, Copy> after = copies.higherEntry(lastChecked);
            Map.Entry<String, Copy> next = after != null ? after : copies.firstEntry();
            if (next == null) {
                return;
            }
            lastChecked = next.getKey();
            try {
                Store.await(check(next.getValue()));
            } catch (StoreUnavailableException e) {
                // The store has counted it, and other jobs may be on a node that works.
            }
        }
    }

    /** The same for the jobs of one file, before they are looked up. */
    CompletableFuture<?> check(String file) {
        return CompletableFuture.allOf(copies.subMap(file, file + "~").values().stream()
                .map(this::check)
                .toArray(CompletableFuture<?>[]::new));
    }

    /** A store in memory has ended its jobs by now, some of them through other modules. */
    void close() {
        if (!durable) {
            copies.values().stream()
                    .filter(copy -> copy.state.get() == State.STORED)
                    .forEach(this::release);
        }
    }

    private CompletableFuture<?> check(Copy copy) {
        State before = requireNonNull(copy.state.get());
        return find(copy.head.address(), before).thenCompose(found -> {
            if (before == State.SENT
                    || found.filter(JobStore.StoredHead::pending).isPresent()) {
                return CompletableFuture.completedFuture(null);
            }
            // The store in memory forgets only what is written.
            if (found.isPresent() || (!durable && before == State.STORED)) {
                release(copy);
                return CompletableFuture.completedFuture(null);
            }
            return restore(copy, before);
        });
    }

    /** A recovered job may be one that a bean created before any web module had started, which has no namespace. */
    private CompletableFuture<Optional<JobStore.StoredHead>> find(JobStore.Address job, State state) {
        return findIn(store, job)
                .thenCompose(own -> own.isEmpty() && state == State.RECOVERED && unassigned != null
                        ? findIn(unassigned, job)
                        : CompletableFuture.completedFuture(own));
    }

    private static CompletableFuture<Optional<JobStore.StoredHead>> findIn(JobStore jobs, JobStore.Address job) {
        return jobs.find(job.file())
                .thenApply(filed -> filed.stream()
                        .filter(each -> each.address().equals(job))
                        .findFirst());
    }

    private CompletableFuture<@Nullable Void> restore(Copy copy, State before) {
        StoredJob job = copy.slot.readJob(Saved.class).map(Saved::job).orElse(null);
        if (job == null || !copy.equals(copies.get(copy.key())) || !copy.state.compareAndSet(before, State.SENT)) {
            return CompletableFuture.completedFuture(null);
        }
        Duration lifetime = BackgroundJobs.lifetime(settings);
        Instant now = clock.instant();
        if (durable && now.isAfter(copy.head.deadline().minus(settings.jobTtl()).plus(lifetime))) {
            // Redis has dropped it by age, billed or not. A line without usage cannot double the bill.
            if (copies.remove(copy.key(), copy)) {
                claimed.add(1);
                listener.jobEnded(
                        new StoredJob(JobEnding.EXPIRED.applyTo(job.record(), now), job.rollup()), copy.slot, () -> {});
            }
            return CompletableFuture.completedFuture(null);
        }
        return store.put(copy.head.address(), RecordCodec.write(copy.head), RecordCodec.write(job), lifetime)
                .whenComplete((put, failure) -> copy.state.set(put == JobStore.Put.STORED ? State.STORED : before))
                .thenAccept(put -> {
                    if (put == JobStore.Put.STORED) {
                        restored.add(1);
                        faults.warn(
                                "restored jobs",
                                () ->
                                        "DialTap puts background jobs that its store had lost back from the journal, without their bodies");
                    }
                });
    }

    private void release(Copy copy) {
        if (copies.remove(copy.key(), copy)) {
            copy.slot.done();
        }
    }

    private static String keyOf(JobStore.Address job) {
        return job.file() + job.slot();
    }
}
