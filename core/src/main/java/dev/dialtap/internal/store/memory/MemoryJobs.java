package dev.dialtap.internal.store.memory;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.dialtap.internal.store.JobState;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.StoredRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Jobs in memory. A pending job is never evicted. Once a job's entry is written only its head stays, and the oldest heads are evicted first. */
final class MemoryJobs implements JobStore {
    // Roughly what the maps and hashes of one job take on the heap.
    private static final int OVERHEAD = 512;

    private final long maxBytes;
    private final InstantSource clock;

    // All guarded by this.
    private final Map<String, Map<String, Job>> files = new HashMap<>();
    private final NavigableSet<String> pendingFiles = new TreeSet<>();
    private final Set<Address> written = new LinkedHashSet<>();
    private long bytes;

    private record Job(
            StoredRecord head,
            @Nullable StoredRecord entry,
            @Nullable String holder,
            Instant leaseUntil,
            Instant expires) {
        long size() {
            return (long) OVERHEAD + head.size() + (entry == null ? 0 : entry.size());
        }

        boolean mayBeClaimed(Lease wanted) {
            return wanted.holder().equals(holder) || !wanted.from().isBefore(leaseUntil);
        }
    }

    MemoryJobs(long maxBytes, InstantSource clock) {
        this.maxBytes = maxBytes;
        this.clock = clock;
    }

    @Override
    public synchronized CompletableFuture<Put> put(
            Address address, StoredRecord head, StoredRecord entry, Duration ttl) {
        Job job = new Job(head, entry, null, Instant.MIN, clock.instant().plus(ttl));
        Job known = get(address);
        if (known != null && known.entry() != null) {
            return completedFuture(Put.DUPLICATE);
        }
        // Jobs with bodies may fill only half of the store, which leaves room for jobs without bodies.
        long room = entry.size() > 8 * OVERHEAD ? maxBytes / 2 : maxBytes;
        evictWritten(job.size() > room ? maxBytes : room - job.size());
        if (bytes + job.size() > room
                || (get(address) == null && slots(address.file()).size() >= MAX_SLOTS)) {
            return completedFuture(Put.FULL);
        }
        set(address, job);
        written.remove(address);
        pendingFiles.add(address.file());
        return completedFuture(Put.STORED);
    }

    @Override
    public synchronized CompletableFuture<Put> putBack(
            Address address, StoredRecord head, StoredRecord entry, Duration ttl) {
        Job known = get(address);
        return known == null || isExpired(known) ? put(address, head, entry, ttl) : completedFuture(Put.DUPLICATE);
    }

    @Override
    public synchronized CompletableFuture<List<StoredHead>> find(String file) {
        return completedFuture(slots(file).entrySet().stream()
                .filter(slot -> !isExpired(slot.getValue()))
                .map(slot -> new StoredHead(
                        new Address(file, slot.getKey()),
                        slot.getValue().head(),
                        slot.getValue().entry() != null ? JobState.PENDING : JobState.WRITTEN))
                .toList());
    }

    @Override
    public synchronized CompletableFuture<Optional<StoredRecord>> claim(Address address, Lease lease) {
        Job job = get(address);
        if (job == null || job.entry() == null || !job.mayBeClaimed(lease)) {
            return completedFuture(Optional.empty());
        }
        set(address, new Job(job.head(), job.entry(), lease.holder(), lease.until(), job.expires()));
        return completedFuture(Optional.of(job.entry()));
    }

    @Override
    public synchronized CompletableFuture<?> update(
            Address address, String holder, StoredRecord entry, Instant leaseUntil) {
        Job job = get(address);
        if (job != null && holder.equals(job.holder())) {
            set(address, new Job(job.head(), entry, holder, leaseUntil, job.expires()));
        }
        return completedFuture(true);
    }

    @Override
    public synchronized CompletableFuture<?> complete(Address address, String holder) {
        Job job = get(address);
        if (job != null && holder.equals(job.holder())) {
            setWritten(address, job.head(), job.expires());
        }
        return completedFuture(true);
    }

    @Override
    public synchronized CompletableFuture<?> markWritten(Address address, StoredRecord head, Duration ttl) {
        Job job = get(address);
        if (job == null && slots(address.file()).size() < MAX_SLOTS) {
            setWritten(address, head, clock.instant().plus(ttl));
            evictWritten(maxBytes);
        } else if (job != null && job.head().equals(head)) {
            setWritten(address, head, job.expires());
        }
        return completedFuture(true);
    }

    @Override
    public synchronized CompletableFuture<List<String>> pending(String after) {
        return completedFuture(
                pendingFiles.tailSet(after, false).stream().limit(PAGE).toList());
    }

    @Override
    public synchronized CompletableFuture<Duration> timeLeft(String file) {
        return completedFuture(slots(file).values().stream()
                .map(job -> Duration.between(clock.instant(), job.expires()))
                .max(Duration::compareTo)
                .orElse(Duration.ofMillis(-1)));
    }

    private void setWritten(Address address, StoredRecord head, Instant expires) {
        set(address, new Job(head, null, null, Instant.MIN, expires));
        written.add(address);
        if (slots(address.file()).values().stream().allMatch(other -> other.entry() == null)) {
            pendingFiles.remove(address.file());
        }
    }

    private void evictWritten(long downToBytes) {
        for (Iterator<Address> oldest = written.iterator(); oldest.hasNext(); ) {
            Address address = oldest.next();
            Job job = requireNonNull(get(address));
            if (bytes <= downToBytes && !isExpired(job)) {
                return;
            }
            oldest.remove();
            bytes -= job.size();
            slots(address.file()).remove(address.slot());
            files.remove(address.file(), Map.of());
        }
    }

    private boolean isExpired(Job job) {
        return job.entry() == null && !clock.instant().isBefore(job.expires());
    }

    private void set(Address address, Job job) {
        Job before = files.computeIfAbsent(address.file(), file -> new LinkedHashMap<>())
                .put(address.slot(), job);
        bytes += job.size() - (before == null ? 0 : before.size());
    }

    private @Nullable Job get(Address address) {
        return slots(address.file()).get(address.slot());
    }

    private Map<String, Job> slots(String file) {
        return files.getOrDefault(file, Map.of());
    }
}
