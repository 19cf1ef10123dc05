package dev.dialtap.internal.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Stores background jobs. A "file" groups the jobs with one response id, and is named by that id's hash. It has a slot
 * for each owner and deployment, since two upstreams may use the same id. A job is a small head and, until it is
 * written, its entry. Every operation is atomic. See {@link Store} for how operations end.
 */
public interface JobStore {
    int MAX_SLOTS = 16;
    int PAGE = 100;

    /** The expiry time that marks a lease as released. */
    Instant RELEASED = Instant.EPOCH;

    record Address(String file, String slot) {}

    record StoredHead(Address address, StoredRecord head, JobState state) {}

    /** A claim to write a job's entry, which others respect until it runs out. */
    record Lease(String holder, Instant from, Instant until) {}

    enum Put {
        STORED,
        DUPLICATE,
        FULL
    }

    /** Stores a job, unless its slot holds a pending one. */
    CompletableFuture<Put> put(Address address, StoredRecord head, StoredRecord entry, Duration ttl);

    /** Stores a job, unless its slot holds a pending or a written one. For a job that may have been stored before. */
    CompletableFuture<Put> putBack(Address address, StoredRecord head, StoredRecord entry, Duration ttl);

    /** The jobs in a file, in the order in which their slots were first filled. */
    CompletableFuture<List<StoredHead>> find(String file);

    /** Takes the lease and returns the job's entry; empty if the entry is written or another holder has the lease. */
    CompletableFuture<Optional<StoredRecord>> claim(Address address, Lease lease);

    /** Replaces the entry and sets the lease's expiry, if this holder still has the lease. */
    CompletableFuture<?> update(Address address, String holder, StoredRecord entry, Instant leaseUntil);

    /** Deletes the entry if the lease is still this holder's. The head stays until the file expires. */
    CompletableFuture<?> complete(Address address, String holder);

    /**
     * Marks the job as written, whoever holds its lease. A missing job is stored as written, and a different job in its
     * slot is left alone.
     */
    CompletableFuture<?> markWritten(Address address, StoredRecord head, Duration ttl);

    /** The next few files with a pending job, in alphabetical order after the given one; empty after the last. */
    CompletableFuture<List<String>> pending(String after);

    /** The file's remaining time to live; negative if it has expired. */
    CompletableFuture<Duration> timeLeft(String file);
}
