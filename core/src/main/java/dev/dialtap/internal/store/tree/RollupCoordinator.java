package dev.dialtap.internal.store.tree;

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
public record RollupCoordinator(
        CallTrees trees, DeferredEntries deferred, Scheduler scheduler, InstantSource clock, Duration childWait) {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

    /**
     * Where a call's share goes, and how its price is settled.
     *
     * @param carried an extra report for the call's ancestors in the store, as in {@link PendingRollup}
     */
    record Report(TreePosition position, Rollup carried, Consumer<Rollup> toEnclosing, Settlement settlement) {}

    /** Rolls up a call that has just ended. {@code below} is null if it never had a child or a key. */
    void rollUp(CallRecord entry, Report report, @Nullable Subtotal below, Consumer<CallRecord> export) {
        // Check hasOpen first. Otherwise a descendant could share the subtotal and end between the two checks.
        if (below != null && (below.hasOpen() || below.isShared())) {
            DeferredEntries.Held held = deferred.hold(entry, export);
            held.guard(() -> new Wait(held, report, below).begin());
        } else if (below != null) {
            Rollup total = below.close();
            CallRecord settled = report.settlement().step().apply(entry, below.answers());
            send(report, settled, false);
            export.accept(total.addTo(settled));
        } else {
            send(report, entry, false);
            export.accept(entry);
        }
    }

    /** Rolls up a background job that has ended, or that is written without its result. */
    public void rollUpJob(DeferredEntries.Held held, Settlement settlement, PendingRollup pending) {
        held.guard(() -> {
            Subtotal below = new Subtotal(pending.position().call(), trees.maxCalls());
            below.add(pending.below().stored());
            if (pending.collects()) {
                below.registered();
            }
            new Wait(held, new Report(pending.position(), pending.carried(), share -> {}, settlement), below).begin();
        });
    }

    private void send(Report report, CallRecord entry, boolean mayHaveKey) {
        Rollup share = Rollup.ownShareOf(entry, report.settlement().reported());
        report.toEnclosing().accept(share);
        trees.end(report.position(), report.carried().plus(share), mayHaveKey);
    }

    /** One entry's wait for open descendants. It holds no thread. */
    private final class Wait {
        private final DeferredEntries.Held held;
        private final Report report;
        private final TreePosition position;
        private final Subtotal below;
        private final Instant deadline = clock.instant().plus(childWait);
        private Duration pause = FIRST_PAUSE;

        Wait(DeferredEntries.Held held, Report report, Subtotal below) {
            this.held = held;
            this.report = report;
            position = report.position();
            this.below = below;
        }

        void begin() {
            if (!report.settlement().changesPrice()) {
                send(report, held.entry(), below.isShared());
            } else if (below.isShared()) {
                trees.endKey(position);
            }
            poll();
        }

        private void poll() {
            boolean over = !held.mayWait() || !clock.instant().isBefore(deadline);
            if (below.hasOpen() && !over) {
                pollLater();
            } else if (!below.isShared()) {
                finish(List.of());
            } else {
                held.whenDone(
                        trees.collect(position, over),
                        reports -> reports.ifPresentOrElse(this::finish, this::pollLater),
                        failure -> {
                            // Wait for the store to recover, unless it never registered this call and has no reports.
                            if (over || !below.isRegistered()) {
                                finish(List.of(Rollup.PARTIAL));
                            } else {
                                pollLater();
                            }
                        });
            }
        }

        private void pollLater() {
            Duration now = pause;
            pause = now.compareTo(LONGEST_PAUSE.dividedBy(2)) < 0 ? now.multipliedBy(2) : LONGEST_PAUSE;
            scheduler.after(now, () -> held.guard(this::poll));
        }

        private void finish(List<Rollup> fromStore) {
            fromStore.forEach(below::add);
            Rollup total = below.close();
            CallRecord settled = report.settlement().step().apply(held.entry(), below.answers());
            if (report.settlement().changesPrice()) {
                send(report, settled, false);
            }
            if (below.isShared()) {
                trees.leave(position);
            }
            held.write(total.addTo(settled));
        }
    }
}
