package dev.dialtap.internal.tree;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.TreePosition;
import dev.dialtap.internal.util.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Ends a call's part in its tree: reports its share, waits for its descendants and exports its entry. */
public final class RollupCoordinator {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

    private final CallTrees trees;
    private final DeferredEntries deferred;
    private final Scheduler scheduler;
    private final InstantSource clock;
    private final Duration childWait;

    public RollupCoordinator(
            CallTrees trees, DeferredEntries deferred, Scheduler scheduler, InstantSource clock, Duration childWait) {
        this.trees = trees;
        this.deferred = deferred;
        this.scheduler = scheduler;
        this.clock = clock;
        this.childWait = childWait;
    }

    /** For a call that has just ended. One that never had a child or a key has no subtotal. */
    public void rollUp(
            CallRecord entry,
            TreePosition position,
            @Nullable Subtotal below,
            Rollup carried,
            Consumer<CallRecord> export) {
        // In this order: a descendant shares the subtotal before it ends.
        boolean waits = below != null && (below.hasOpen() || below.isShared());
        trees.end(position, carried.plus(Rollup.ownShareOf(entry)), below != null && below.isShared());
        if (below != null && waits) {
            DeferredEntries.Held held = deferred.hold(entry, export, () -> {});
            held.guard(() -> new Wait(held, position, below).look());
        } else {
            export.accept(below == null ? entry : below.close().addTo(entry));
        }
    }

    /** For a background job that has ended. */
    public void rollUp(CallRecord job, PendingRollup pending, Consumer<CallRecord> export, Runnable afterExport) {
        rollUp(deferred.hold(job, export, afterExport), pending);
    }

    /** For a background job whose entry is already held. */
    public void rollUp(DeferredEntries.Held held, PendingRollup pending) {
        held.guard(() -> reportAndWait(held, pending));
    }

    private void reportAndWait(DeferredEntries.Held held, PendingRollup pending) {
        TreePosition position = pending.position();
        Subtotal below = new Subtotal(position.call(), trees.maxCalls());
        below.add(pending.below());
        if (pending.collects()) {
            below.share();
            below.registered();
        }
        trees.end(position, pending.carried().plus(Rollup.ownShareOf(held.entry())), pending.collects());
        new Wait(held, position, below).look();
    }

    /** One entry's wait for open descendants. It holds no thread. */
    private final class Wait {
        private final DeferredEntries.Held held;
        private final TreePosition position;
        private final Subtotal below;
        private final Instant deadline = clock.instant().plus(childWait);
        private Duration pause = FIRST_PAUSE;

        Wait(DeferredEntries.Held held, TreePosition position, Subtotal below) {
            this.held = held;
            this.position = position;
            this.below = below;
        }

        void look() {
            boolean over = !held.mayWait() || !clock.instant().isBefore(deadline);
            if (below.hasOpen() && !over) {
                lookLater();
            } else if (!below.isShared()) {
                finish(List.of());
            } else {
                held.whenDone(
                        trees.collect(position, over),
                        reports -> reports.ifPresentOrElse(this::finish, this::lookLater),
                        failure -> {
                            // The store may be back in time, but has nothing for a call that it never heard of.
                            if (over || !below.isRegistered()) {
                                finish(List.of(Rollup.PARTIAL));
                            } else {
                                lookLater();
                            }
                        });
            }
        }

        private void lookLater() {
            Duration now = pause;
            pause = now.compareTo(LONGEST_PAUSE.dividedBy(2)) < 0 ? now.multipliedBy(2) : LONGEST_PAUSE;
            scheduler.after(now, () -> held.guard(this::look));
        }

        private void finish(List<Rollup> fromStore) {
            fromStore.forEach(below::add);
            Rollup total = below.close();
            if (below.isShared()) {
                trees.leave(position);
            }
            held.write(total.addTo(held.entry()));
        }
    }
}
