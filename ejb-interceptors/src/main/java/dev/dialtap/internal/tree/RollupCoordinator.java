package dev.dialtap.internal.tree;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.TreePosition;
import dev.dialtap.internal.util.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a call's part in its tree: reports its share, waits for its descendants and lets its entry go. */
public final class RollupCoordinator {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

    private final CallTrees trees;
    private final DeferredEntries deferred;
    private final Scheduler ticker;
    private final InstantSource clock;
    private final Duration childWait;
    private final int treeSize;

    public RollupCoordinator(
            CallTrees trees,
            DeferredEntries deferred,
            Scheduler ticker,
            InstantSource clock,
            Duration childWait,
            int treeSize) {
        this.trees = trees;
        this.deferred = deferred;
        this.ticker = ticker;
        this.clock = clock;
        this.childWait = childWait;
        this.treeSize = treeSize;
    }

    /** Settles a call that has just ended. One that never had a child or a key has no subtotal. */
    public void settle(CallRecord entry, TreePosition place, @Nullable Subtotal below, Rollup carried) {
        // In this order: a descendant shares the subtotal before it ends.
        boolean waits = below != null && (below.hasOpen() || below.isShared());
        trees.end(place, carried.plus(Rollup.ownShareOf(entry)), below != null && below.isShared());
        if (below != null && waits) {
            DeferredEntries.Held held = deferred.hold(entry, () -> {});
            held.guard(() -> new Wait(held, place, below).look());
        } else {
            deferred.skip(below == null ? entry : below.close().addTo(entry));
        }
    }

    /** Settles a background job, whose entry is already held. */
    public void settle(DeferredEntries.Held held, PendingRollup standing) {
        held.guard(() -> reportAndWait(held, standing));
    }

    private void reportAndWait(DeferredEntries.Held held, PendingRollup standing) {
        TreePosition place = standing.place();
        Subtotal below = new Subtotal(place.call(), treeSize);
        below.add(standing.below());
        if (standing.collects()) {
            below.share();
            below.registered();
        }
        trees.end(place, standing.carried().plus(Rollup.ownShareOf(held.entry())), standing.collects());
        new Wait(held, place, below).look();
    }

    /** One entry's wait for open descendants. It holds no thread. */
    private final class Wait {
        private final DeferredEntries.Held held;
        private final TreePosition place;
        private final Subtotal below;
        private final Instant deadline = clock.instant().plus(childWait);
        private Duration pause = FIRST_PAUSE;

        Wait(DeferredEntries.Held held, TreePosition place, Subtotal below) {
            this.held = held;
            this.place = place;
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
                        trees.collect(place, over),
                        reports -> reports.ifPresentOrElse(this::finish, this::lookLater),
                        failure -> {
                            // The store may be back in time, but has nothing for a call that it never heard of.
                            if (over || !below.isRegistered()) {
                                finish(List.of(Rollup.SHORT));
                            } else {
                                lookLater();
                            }
                        });
            }
        }

        private void lookLater() {
            Duration now = pause;
            pause = now.compareTo(LONGEST_PAUSE.dividedBy(2)) < 0 ? now.multipliedBy(2) : LONGEST_PAUSE;
            ticker.after(now, () -> held.guard(this::look));
        }

        private void finish(List<Rollup> fromStore) {
            fromStore.forEach(below::add);
            Rollup total = below.close();
            if (below.isShared()) {
                trees.leave(place);
            }
            held.write(total.addTo(held.entry()));
        }
    }
}
