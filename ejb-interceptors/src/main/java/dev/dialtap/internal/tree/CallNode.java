package dev.dialtap.internal.tree;

import dev.dialtap.internal.job.StoredJob;
import dev.dialtap.internal.pipeline.Books;
import dev.dialtap.internal.pipeline.Ledger;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.internal.store.CallKey;
import dev.dialtap.internal.store.TreePosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call's links to its tree. Each call reports its own share to every ancestor: directly to those that enclose it
 * in this process, and through the store to those above a key. A plain call has no links and touches neither.
 */
public final class CallNode implements Ledger.Account {
    // Bounds the work of one report under runaway recursion.
    private static final int MOST_ENCLOSING = 64;

    private final Books books;

    // All guarded by this, which is never held while the store is awaited.
    private List<Subtotal> enclosing = List.of();
    private Rollup carried = Rollup.NONE;
    private @Nullable TreePosition place;
    private @Nullable Subtotal subtotal;
    private @Nullable CallKey issued;
    private CallTrees.@Nullable Joined joined;
    private boolean ended;

    public CallNode(Books books) {
        this.books = books;
    }

    private CallNode(Books books, TreePosition place, List<Subtotal> enclosing) {
        this.books = books;
        this.place = place;
        this.enclosing = enclosing;
    }

    @Override
    public String issueKey(ParentContext forChildren) {
        CallKey key;
        synchronized (this) {
            key = issued != null ? issued : CallKey.issuedAt(place());
            issued = key;
        }
        // Once the store has it, the key works on every server; that wait ends at once while the store is down.
        books.retries().startAndAwait(() -> publish(key, forChildren));
        return key.text();
    }

    @Override
    public Optional<ParentContext> join(String text) {
        Optional<CallKey> key = CallKey.parse(text);
        if (key.isEmpty()) {
            return Optional.empty();
        }
        String call;
        synchronized (this) {
            if (joined != null && joined.key().equals(key.get())) {
                return Optional.of(joined.ancestry());
            }
            if (joined != null || (subtotal != null && subtotal.isShared())) {
                throw new IllegalStateException("A call joins one parent, and does so before it issues a key");
            }
            call = place().call();
        }
        Optional<CallTrees.Joined> found = books.trees().join(key.get(), call);
        found.ifPresent(this::moveUnder);
        return found.map(CallTrees.Joined::ancestry);
    }

    @Override
    public Ledger.Account openChild() {
        TreePosition below;
        List<Subtotal> line;
        synchronized (this) {
            below = place().nested();
            line = line();
        }
        if (line.size() > MOST_ENCLOSING) {
            line.remove(MOST_ENCLOSING / 2).add(Rollup.SHORT);
        }
        line.forEach(Subtotal::opened);
        books.trees().enter(below, this::carryShortfall);
        return new CallNode(books, below, line);
    }

    @Override
    public void settle(CallResult result) {
        CallRecord entry = books.pricing().priced(result.entry());
        String jobId = result.backgroundJobId();
        TreePosition at;
        Subtotal below;
        Rollup extra;
        List<Subtotal> above;
        synchronized (this) {
            ended = true;
            at = jobId != null ? place() : place;
            below = subtotal;
            extra = carried;
            above = enclosing;
        }
        if (at == null) {
            books.log().accept(entry);
        } else if (jobId == null) {
            Rollup share = Rollup.ownShareOf(entry);
            above.forEach(ancestor -> ancestor.ended(share));
            books.settlements().settle(entry, at, below, extra);
        } else {
            above.forEach(ancestor -> ancestor.ended(Rollup.SHORT));
            PendingRollup standing = new PendingRollup(
                    at, below == null ? Rollup.NONE : below.close(), below != null && below.isShared(), extra);
            books.jobs().defer(jobId, result.owner(), new StoredJob(entry, standing));
        }
        if (result.is(Route.Kind.FETCH)) {
            books.faults()
                    .guard("finishing a background job", () -> books.jobs().fetched(result));
        }
    }

    /** Sent under the lock, so that it cannot overtake the end of the call and revive the key. */
    private synchronized CompletableFuture<?> publish(CallKey key, ParentContext forChildren) {
        if (ended) {
            return CompletableFuture.completedFuture(true);
        }
        return books.trees().issue(key, place(), line(), forChildren);
    }

    private synchronized void moveUnder(CallTrees.Joined parent) {
        if (ended) {
            books.trees().end(parent.place(), Rollup.SHORT, false);
            return;
        }
        if (subtotal != null) {
            // Earlier children knew nothing of the new ancestors, but may have reported to them by another way.
            carried = enclosing.isEmpty() ? subtotal.soFar() : Rollup.SHORT;
        }
        books.trees().end(place(), Rollup.NONE, false);
        enclosing.forEach(ancestor -> ancestor.ended(Rollup.NONE));
        enclosing = List.of();
        place = parent.place();
        joined = parent;
    }

    private synchronized void carryShortfall() {
        carried = carried.plus(Rollup.SHORT);
    }

    /** The calls in this process that a child of this one reports to, outermost first. */
    private List<Subtotal> line() {
        if (subtotal == null) {
            subtotal = new Subtotal(place().call(), books.limits().treeSize());
        }
        List<Subtotal> line = new ArrayList<>(enclosing);
        line.add(subtotal);
        return line;
    }

    private TreePosition place() {
        if (place == null) {
            place = TreePosition.root();
        }
        return place;
    }
}
