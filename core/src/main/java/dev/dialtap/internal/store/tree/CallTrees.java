package dev.dialtap.internal.store.tree;

import dev.dialtap.api.NestingLimitException;
import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.internal.record.UnreadableRecordException;
import dev.dialtap.internal.store.CallKey;
import dev.dialtap.internal.store.RecordCodec;
import dev.dialtap.internal.store.RetryQueue;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoredRecord;
import dev.dialtap.internal.store.TreePosition;
import dev.dialtap.internal.store.TreeStore;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The {@link TreeStore} in terms of calls and roll-ups instead of bytes, with retries for its writes. */
public record CallTrees(TreeStore store, RetryQueue retries, Duration ttl, int maxCalls, FaultReporter faults) {
    /** A call that joined a tree with a key. */
    record Joined(CallKey key, TreePosition position, ParentContext parentContext) {}

    /** Makes a key live. {@code chain} has the subtotals of the issuer and of the calls that enclose it. */
    CompletableFuture<?> issue(CallKey key, TreePosition issuer, List<Subtotal> chain, ParentContext parentContext) {
        chain.forEach(Subtotal::share);
        List<Subtotal> fresh = chain.stream().filter(Subtotal::needsRegistering).toList();
        List<String> ancestors = Stream.concat(
                        issuer.above().stream(), chain.stream().map(Subtotal::call))
                .toList();
        TreeStore.Admitted admitted = new TreeStore.Admitted(ancestors, RecordCodec.write(parentContext));
        return store.issue(key, admitted, fresh.stream().map(Subtotal::call).toList(), ttl)
                .thenRun(() -> fresh.forEach(Subtotal::registered));
    }

    /** Waits for the store's answer. Empty if the key is not live. */
    Optional<Joined> join(CallKey key, String call) {
        TreeStore.Admission admission = Store.await(store.join(key, call, ttl));
        if (admission == TreeStore.Rejected.TREE_FULL) {
            throw new NestingLimitException(
                    "The call tree already has " + maxCalls + " calls below its root, which is the limit");
        }
        if (!(admission instanceof TreeStore.Admitted admitted)) {
            return Optional.empty();
        }
        TreePosition position = new TreePosition(key.tree(), call, admitted.ancestors());
        try {
            return Optional.of(new Joined(key, position, TreeRecords.readParentContext(admitted.parentContext())));
        } catch (UnreadableRecordException e) {
            end(position, Rollup.NONE, false);
            throw new StoreUnavailableException("The key's record cannot be read", e);
        }
    }

    /** Tells the ancestors in the store, if there are any, to wait for a call that began in this process. */
    void enter(TreePosition position, Runnable onFailure) {
        if (!position.above().isEmpty()) {
            Store.whenDone(store.enter(position, ttl), faults, entered -> {}, failure -> onFailure.run());
        }
    }

    /** Reports to the ancestors in the store, and ends the call's key. Does nothing without such ancestors or a key. */
    void end(TreePosition position, Rollup report, boolean mayHaveKey) {
        if (mayHaveKey || !position.above().isEmpty()) {
            StoredRecord record = report.equals(Rollup.NONE) ? StoredRecord.EMPTY : RecordCodec.write(report);
            retries.start(() -> store.end(position, record, ttl));
        }
    }

    /** Ends only a call's key. Its ancestors keep waiting for its report. */
    void endKey(TreePosition position) {
        end(new TreePosition(position.tree(), position.call(), List.of()), Rollup.NONE, true);
    }

    /** The reports of a call's descendants; empty while some are open, unless the wait is over. */
    CompletableFuture<Optional<List<Rollup>>> collect(TreePosition position, boolean waitIsOver) {
        return store.collect(position, waitIsOver).thenApply(found -> found.map(CallTrees::read));
    }

    void leave(TreePosition position) {
        retries.start(() -> store.leave(position));
    }

    public void keep(TreePosition position, Duration atLeast) {
        retries.start(() -> store.keep(position, atLeast));
    }

    private static List<Rollup> read(TreeStore.Reports found) {
        List<Rollup> reports = new ArrayList<>(List.of(found.complete() ? Rollup.NONE : Rollup.PARTIAL));
        for (StoredRecord record : found.records()) {
            try {
                reports.add(TreeRecords.readRollup(record).stored());
            } catch (UnreadableRecordException e) {
                reports.add(Rollup.PARTIAL);
            }
        }
        return reports;
    }
}
