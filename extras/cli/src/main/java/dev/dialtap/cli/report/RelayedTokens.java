package dev.dialtap.cli.report;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static java.util.stream.Collectors.toSet;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.PriceInputs;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.usage.Counts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps repricing from billing relayed tokens twice. A gateway's entry bills the tokens of its outbound calls that have no
 * price. If the new prices cover those calls, the gateway's price is removed, or flagged where that cannot be done exactly.
 * A gateway's entry that comes before its children's is held back until the end.
 */
final class RelayedTokens {
    private final Consumer<Call> next;
    private final Map<Entry.SpanId, Children> unpriced = new HashMap<>();
    private final List<Call> waiting = new ArrayList<>();

    /** The sums of a call's children that were logged without a price, and whether the new prices cover any or all of them. */
    private record Children(long input, long output, boolean anyPriced, boolean allPriced) {
        Children plus(Children other) {
            return new Children(
                    input + other.input,
                    output + other.output,
                    anyPriced || other.anyPriced,
                    allPriced && other.allPriced);
        }
    }

    RelayedTokens(Consumer<Call> next) {
        this.next = next;
    }

    void pass(Call call) {
        noteIfUnpriced(call);
        if (call.priced().price() == null || !call.priced().hasBilling() || relayedBy(call) == null) {
            next.accept(call);
        } else if (!settle(call)) {
            waiting.add(call);
        }
    }

    /**
     * Passes on the held entries. An entry that is still unmatched either relayed a deeper call's usage, or has a child
     * missing from the log.
     */
    void close() {
        Set<String> treesWithNewPrices = unpriced.entrySet().stream()
                .filter(each -> each.getValue().anyPriced)
                .map(each -> each.getKey().tree())
                .collect(toSet());
        for (Call call : waiting) {
            if (!settle(call)) {
                next.accept(treesWithNewPrices.contains(call.logged().lineage().tree()) ? flagged(call) : call);
            }
        }
    }

    private void noteIfUnpriced(Call call) {
        Entry entry = call.logged();
        PriceInputs inputs = entry.terms().inputs();
        Counts counts = inputs == null ? null : inputs.counts();
        if (counts != null
                && entry.price() == null
                && entry.isUnpriced()
                && !entry.lineage().parent().isEmpty()) {
            boolean priced = call.priced().price() != null;
            unpriced.merge(
                    entry.lineage().parentId(),
                    new Children(counts.orZero(INPUT), counts.orZero(OUTPUT), priced, priced),
                    Children::plus);
        }
    }

    /**
     * If the tokens that the call relayed equal those of its unpriced children, passes the call on and returns true.
     */
    private boolean settle(Call call) {
        Entry entry = call.logged();
        Entry.SpanId parent = entry.lineage().id();
        Children children = unpriced.get(parent);
        Counts relayed = relayedBy(call);
        if (children == null
                || relayed == null
                || children.input != relayed.orZero(INPUT)
                || children.output != relayed.orZero(OUTPUT)) {
            return false;
        }
        Relayed relay = entry.terms().relayed();
        boolean hasNoOtherUsage = relay != null && relay.kind() == Relayed.Kind.SHARED;
        if (!children.anyPriced) {
            unpriced.remove(parent);
        }
        next.accept(!children.anyPriced ? call : children.allPriced && hasNoOtherUsage ? shared(call) : flagged(call));
        return true;
    }

    private static @Nullable Counts relayedBy(Call call) {
        Relayed relayed = call.logged().terms().relayed();
        return relayed == null ? null : relayed.unpricedBelow();
    }

    private static Call shared(Call call) {
        Billing billing = new Billing(
                call.priced().currency(), Billing.Basis.of(Billing.Source.SHARED), List.of(), null, List.of());
        return new Call(call.logged(), call.priced().withPrice(null, billing), false);
    }

    private static Call flagged(Call call) {
        Billing was = call.priced().billing();
        Billing billing = was.withFlag(Billing.Unpriced.MAYBE_RELAYED, was.missing());
        return new Call(call.logged(), call.priced().withPrice(call.priced().price(), billing), call.kept());
    }
}
