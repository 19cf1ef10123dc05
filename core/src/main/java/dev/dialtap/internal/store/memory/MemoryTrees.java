package dev.dialtap.internal.store.memory;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.dialtap.internal.store.CallKey;
import dev.dialtap.internal.store.StoreFailures;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.StoredRecord;
import dev.dialtap.internal.store.TreePosition;
import dev.dialtap.internal.store.TreeStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Call trees in memory. When it is full it rejects new keys and calls, but open calls can still end. */
final class MemoryTrees implements TreeStore {
    private static final Duration SWEEP_PAUSE = Duration.ofSeconds(1);

    private final StoreLimits limits;
    private final InstantSource clock;
    private final StoreFailures failures;

    // All guarded by this.
    private final Map<String, MemoryTree> trees = new HashMap<>();
    private long bytes;
    private Instant nextSweep = Instant.MIN;

    MemoryTrees(StoreLimits limits, InstantSource clock, StoreFailures failures) {
        this.limits = limits;
        this.clock = clock;
        this.failures = failures;
    }

    @Override
    public synchronized CompletableFuture<?> issue(
            CallKey key, Admitted admitted, List<String> collectors, Duration ttl) {
        if (isFull()) {
            return refuse();
        }
        if (live(key.tree()) == null) {
            MemoryTree tree = new MemoryTree(limits.treeSize());
            trees.put(key.tree(), tree);
            bytes += tree.bytes();
        }
        return completedFuture(apply(key.tree(), requireNonNull(trees.get(key.tree())), ttl, tree -> {
            tree.issue(key, admitted, collectors);
            return true;
        }));
    }

    @Override
    public synchronized CompletableFuture<Admission> join(CallKey key, String call, Duration ttl) {
        return isFull() ? refuse() : ask(key.tree(), ttl, Rejected.DEAD_KEY, tree -> tree.join(key, call));
    }

    @Override
    public synchronized CompletableFuture<?> enter(TreePosition position, Duration ttl) {
        return isFull() ? refuse() : change(position, ttl, tree -> tree.enter(position));
    }

    @Override
    public CompletableFuture<?> end(TreePosition position, StoredRecord report, Duration ttl) {
        return change(position, ttl, tree -> tree.end(position, report));
    }

    @Override
    public CompletableFuture<Optional<Reports>> collect(TreePosition position, boolean waitIsOver) {
        return ask(
                position.tree(),
                Duration.ZERO,
                Optional.of(new Reports(List.of(), false)),
                tree -> tree.collect(position.call(), waitIsOver));
    }

    @Override
    public CompletableFuture<?> leave(TreePosition position) {
        return change(position, Duration.ZERO, tree -> tree.leave(position.call()));
    }

    @Override
    public CompletableFuture<?> keep(TreePosition position, Duration ttl) {
        return change(position, ttl, tree -> {});
    }

    private CompletableFuture<?> change(TreePosition position, Duration ttl, Consumer<MemoryTree> change) {
        return ask(position.tree(), ttl, false, tree -> {
            change.accept(tree);
            return true;
        });
    }

    private synchronized <T> CompletableFuture<T> ask(
            String id, Duration ttl, T ifAbsent, Function<MemoryTree, T> operation) {
        MemoryTree tree = live(id);
        return completedFuture(tree == null ? ifAbsent : apply(id, tree, ttl, operation));
    }

    private <T> T apply(String id, MemoryTree tree, Duration ttl, Function<MemoryTree, T> operation) {
        long before = tree.bytes();
        T answer = operation.apply(tree);
        // A wrong key must not keep a record alive.
        if (answer != Rejected.DEAD_KEY) {
            tree.keepUntil(clock.instant().plus(ttl));
        }
        bytes += tree.bytes() - before;
        dropIfOver(id, tree);
        return answer;
    }

    private @Nullable MemoryTree live(String id) {
        MemoryTree tree = trees.get(id);
        return tree == null || dropIfOver(id, tree) ? null : tree;
    }

    private boolean dropIfOver(String id, MemoryTree tree) {
        boolean over = tree.isOver(clock.instant());
        if (over) {
            trees.remove(id);
            bytes -= tree.bytes();
        }
        return over;
    }

    private boolean isFull() {
        if (bytes >= limits.memoryStoreBytes() && !clock.instant().isBefore(nextSweep)) {
            nextSweep = clock.instant().plus(SWEEP_PAUSE);
            Map.copyOf(trees).forEach(this::dropIfOver);
        }
        return bytes >= limits.memoryStoreBytes();
    }

    private <T> CompletableFuture<T> refuse() {
        return CompletableFuture.failedFuture(
                failures.count("the in-memory store is full; set deploymentStats.redisUri or raise the heap", null));
    }
}
