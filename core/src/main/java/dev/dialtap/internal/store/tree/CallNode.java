package dev.dialtap.internal.store.tree;

import static java.util.Objects.requireNonNullElseGet;

import dev.dialtap.internal.billing.Answer;
import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.internal.store.CallKey;
import dev.dialtap.internal.store.TreePosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call's links to its tree. Each call reports its own share to every ancestor: directly to those that enclose it in
 * this process, and through the store to those that it joined by a key. A call outside any tree reports nothing.
 */
public final class CallNode {
    // Bounds the work of one report under runaway recursion.
    private static final int MAX_ENCLOSING = 64;

    private final RollupCoordinator rollups;
    private final CallTrees trees;

    // All guarded by this, which is never held while the store is awaited.
    private List<Subtotal> enclosing = List.of();
    private Rollup carried = Rollup.NONE;
    private @Nullable TreePosition position;
    private @Nullable Subtotal subtotal;
    private @Nullable CallKey issued;
    private CallTrees.@Nullable Joined joined;
    private boolean ended;
    private boolean addsToParent;

    private record Links(
            @Nullable TreePosition position,
            List<Subtotal> enclosing,
            @Nullable Subtotal subtotal,
            Rollup carried,
            boolean addsToParent) {
        /**
         * Reports the share to the enclosing calls. An outbound call's answers are left out, since they arrive through
         * {@link #answered}. The parent gets no answers for usage added after its end, since it cannot have relayed
         * that.
         */
        void report(Rollup share, boolean outbound) {
            for (int level = 0; level < enclosing.size(); level++) {
                boolean withoutAnswers = outbound || (addsToParent && level == enclosing.size() - 1);
                enclosing.get(level).ended(withoutAnswers ? share.with(List.of()) : share);
            }
        }
    }

    public CallNode(RollupCoordinator rollups) {
        this.rollups = rollups;
        trees = rollups.trees();
    }

    private CallNode(CallNode parent, TreePosition position, List<Subtotal> enclosing) {
        this(parent.rollups);
        this.position = position;
        this.enclosing = enclosing;
    }

    /** Backs {@link dev.dialtap.api.TappedCall#issueKey}. It does not fail when the store is down. */
    public String issueKey(ParentContext forChildren) {
        CallKey key;
        synchronized (this) {
            key = issued != null ? issued : CallKey.issuedAt(position());
            issued = key;
        }
        // Wait for the store, so that the returned key works on every server. There is no wait during an outage.
        trees.retries().startAndAwait(() -> publish(key, forChildren));
        return key.text();
    }

    /** Backs {@link dev.dialtap.api.TappedCall#joinParent}. Empty for a key that is unknown or dead. */
    public Optional<ParentContext> join(String text) {
        Optional<CallKey> key = CallKey.parse(text);
        if (key.isEmpty()) {
            return Optional.empty();
        }
        String call;
        synchronized (this) {
            if (joined != null && joined.key().equals(key.get())) {
                return Optional.of(joined.parentContext());
            }
            if (joined != null || (subtotal != null && subtotal.isShared())) {
                throw new IllegalStateException("A call joins one parent, and does so before it issues a key");
            }
            call = position().call();
        }
        Optional<CallTrees.Joined> found = trees.join(key.get(), call);
        found.ifPresent(this::moveUnder);
        return found.map(CallTrees.Joined::parentContext);
    }

    /** The node of a call nested in this one within the process. It never throws and costs no round trip. */
    public CallNode openChild() {
        TreePosition below;
        List<Subtotal> chain;
        synchronized (this) {
            below = position().nested();
            chain = chain();
        }
        if (chain.size() > MAX_ENCLOSING) {
            chain.remove(MAX_ENCLOSING / 2).add(Rollup.PARTIAL);
        }
        chain.forEach(Subtotal::opened);
        trees.enter(below, this::markPartial);
        return new CallNode(this, below, chain);
    }

    /**
     * Marks this call as holding usage that the application added to its parent. The parent cannot be relaying that
     * usage.
     */
    public synchronized void addsToParent() {
        addsToParent = true;
    }

    /**
     * Registers an outbound call that began within this call, even if it is not a descendant in the tree. The supplier
     * gives the outbound call's usage so far.
     */
    public void expect(Supplier<List<Answer>> outbound) {
        subtotal().expect(outbound);
    }

    /** Replaces a supplier from {@link #expect} with its final answer. */
    public void answered(Supplier<List<Answer>> outbound) {
        subtotal().answered(outbound, outbound.get());
    }

    /** The usage that this call's descendants have reported so far, which the call's own usage may be repeating. */
    public Answers answers() {
        Subtotal below;
        synchronized (this) {
            below = subtotal;
        }
        return below == null ? Answers.NONE : below.answers();
    }

    /** Reports the call's share to its ancestors, and exports its record once its descendants' shares are added. */
    public void rollUp(CallRecord record, Settlement settlement, Consumer<CallRecord> export) {
        Links links = end();
        TreePosition at = links.position();
        if (at == null) {
            export.accept(record);
            return;
        }
        boolean outbound = record.request().outbound();
        RollupCoordinator.Report report =
                new RollupCoordinator.Report(at, links.carried(), share -> links.report(share, outbound), settlement);
        rollups.rollUp(record, report, links.subtotal(), export);
    }

    /** Ends a call whose background job continues, and returns the roll-up to finish when the job ends. */
    public PendingRollup suspend(List<Answer> job, boolean outbound) {
        Links links = end();
        links.report(Rollup.PARTIAL.with(job), outbound);
        Subtotal below = links.subtotal();
        return new PendingRollup(
                requireNonNullElseGet(links.position(), TreePosition::root),
                below == null ? Rollup.NONE : below.close(),
                below != null && below.isShared(),
                links.carried());
    }

    private synchronized Links end() {
        ended = true;
        return new Links(position, enclosing, subtotal, carried, addsToParent);
    }

    /** Sends the key under the lock, so that it cannot reach the store after the call's end and revive the key. */
    private synchronized CompletableFuture<?> publish(CallKey key, ParentContext forChildren) {
        if (ended) {
            return CompletableFuture.completedFuture(true);
        }
        return trees.issue(key, position(), chain(), forChildren);
    }

    private synchronized void moveUnder(CallTrees.Joined parent) {
        if (ended) {
            trees.end(parent.position(), Rollup.PARTIAL, false);
            return;
        }
        if (subtotal != null) {
            // Earlier children did not report to the new ancestors, so this call forwards their sum. If it had
            // enclosing calls, the children may have reported through those, so the total is only marked as partial.
            carried = enclosing.isEmpty() ? subtotal.soFar() : Rollup.PARTIAL;
        }
        trees.end(position(), Rollup.NONE, false);
        enclosing.forEach(ancestor -> ancestor.ended(Rollup.NONE));
        enclosing = List.of();
        position = parent.position();
        joined = parent;
    }

    private synchronized void markPartial() {
        carried = carried.plus(Rollup.PARTIAL);
    }

    /** The subtotals in this process that a child of this call reports to, outermost first. */
    private List<Subtotal> chain() {
        List<Subtotal> chain = new ArrayList<>(enclosing);
        chain.add(subtotal());
        return chain;
    }

    private synchronized Subtotal subtotal() {
        if (subtotal == null) {
            subtotal = new Subtotal(position().call(), trees.maxCalls());
        }
        return subtotal;
    }

    private TreePosition position() {
        if (position == null) {
            position = TreePosition.root();
        }
        return position;
    }
}
