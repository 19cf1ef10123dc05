package dev.dialtap.internal.store.tree;

import dev.dialtap.internal.billing.Answer;
import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.Charges.ModelUsage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the descendants of one call have reported to it so far. Any thread may use it. */
final class Subtotal {
    private final String call;
    private final int maxUsages;
    private final List<Answer> claimed = new ArrayList<>();

    // All guarded by this.
    private final List<ModelUsage> usages = new ArrayList<>();
    private final List<Answer> answers = new ArrayList<>();
    private final Set<Supplier<List<Answer>>> openOutbound = new LinkedHashSet<>();
    private @Nullable BigDecimal price;
    private int unpriced;
    private int open;
    private boolean partial;
    private Scope scope = Scope.PROCESS;
    private boolean closed;

    /** Where descendants may report from. The scope only advances, in the order of these constants. */
    private enum Scope {
        PROCESS,
        /** A key was issued, so descendants may also report through the store. */
        SHARED,
        /** The store has confirmed that it collects the descendants' reports. */
        REGISTERED
    }

    Subtotal(String call, int maxUsages) {
        this.call = call;
        this.maxUsages = maxUsages;
    }

    String call() {
        return call;
    }

    /** A descendant has begun in this process. */
    synchronized void opened() {
        open++;
    }

    synchronized void ended(Rollup report) {
        open--;
        add(report);
    }

    /**
     * Adds a report. Past the limit, older usages are summed by deployment. The newest stay apart, since the call may
     * relay one.
     */
    synchronized void add(Rollup report) {
        addAnswers(report.answers());
        if (closed) {
            return;
        }
        price = Charges.sum(price, report.price());
        partial |= report.partial();
        unpriced += report.unpriced();
        usages.addAll(report.usages());
        if (usages.size() > maxUsages) {
            List<ModelUsage> older = usages.subList(0, Math.max(0, usages.size() - ModelUsage.MOST));
            List<ModelUsage> merged = ModelUsage.merge(older, ModelUsage.MOST);
            older.clear();
            usages.addAll(0, merged);
        }
    }

    /** Accepts answers even after {@link #close}, since the application may add usage to a call that has ended. */
    private void addAnswers(List<Answer> more) {
        answers.addAll(more);
        if (answers.size() > maxUsages) {
            List<Answer> older = answers.subList(0, answers.size() / 2);
            Map<List<?>, Answer> merged = new LinkedHashMap<>();
            older.forEach(answer -> merged.merge(List.of(answer.kind(), answer.outbound()), answer, Answer::plus));
            older.clear();
            answers.addAll(0, merged.values());
        }
    }

    synchronized void expect(Supplier<List<Answer>> outbound) {
        openOutbound.add(outbound);
    }

    synchronized void answered(Supplier<List<Answer>> outbound, List<Answer> last) {
        openOutbound.remove(outbound);
        addAnswers(last);
    }

    Answers answers() {
        Answers known;
        List<Supplier<List<Answer>>> toAsk;
        synchronized (this) {
            known = new Answers(
                    new ArrayList<>(answers),
                    partial || (closed && open > 0),
                    !closed && (isShared() || open > 0),
                    claimed);
            toAsk = List.copyOf(openOutbound);
        }
        // Outside this lock, to avoid a deadlock: each supplier takes its own call's lock.
        toAsk.forEach(outbound -> known.all().addAll(outbound.get()));
        return known;
    }

    synchronized boolean hasOpen() {
        return open > 0;
    }

    synchronized void share() {
        scope = scope == Scope.PROCESS ? Scope.SHARED : scope;
    }

    synchronized boolean isShared() {
        return scope != Scope.PROCESS;
    }

    synchronized void registered() {
        scope = Scope.REGISTERED;
    }

    synchronized boolean isRegistered() {
        return scope == Scope.REGISTERED;
    }

    /**
     * Whether the call has yet to register with the store. It registers only once: if the store lost the tree, a second
     * registration would make the remaining reports look complete.
     */
    synchronized boolean needsRegistering() {
        return !isRegistered() && !closed;
    }

    synchronized Rollup soFar() {
        return new Rollup(price, List.copyOf(usages), partial || open > 0, unpriced, List.copyOf(answers));
    }

    /** The final sum. Later reports are ignored. */
    synchronized Rollup close() {
        closed = true;
        return soFar();
    }
}
