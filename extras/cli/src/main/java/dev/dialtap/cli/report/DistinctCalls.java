package dev.dialtap.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Passes each call on once and one at a time, although files may overlap and a call may also have a placeholder. Thread-safe. */
public final class DistinctCalls {
    private final Consumer<Call> distinct;
    private final Consumer<Call> repeated;
    private final SeenIds seen = new SeenIds();
    private final List<Call> standIns = new ArrayList<>();

    public DistinctCalls(Consumer<Call> distinct, Consumer<Call> repeated) {
        this.distinct = distinct;
        this.repeated = repeated;
    }

    public synchronized void addAll(List<Call> calls) {
        for (Call call : calls) {
            if (call.logged().isStandIn()) {
                standIns.add(call);
            } else {
                pass(call);
            }
        }
    }

    /** Passes on the placeholders whose real entries never appeared. */
    public synchronized void close() {
        // Priced ones go first: a batch flagged as unread may later be billed from its total, in another placeholder.
        standIns.sort(Comparator.comparing(call -> call.logged().price() == null));
        standIns.forEach(this::pass);
    }

    private void pass(Call call) {
        (seen.add(call.logged().id()) ? distinct : repeated).accept(call);
    }
}
