package dev.dialtap.cli.report;

import dev.dialtap.cli.read.Entry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands each selected call to a report exactly once, one call at a time, and keeps their total. Thread-safe. */
public final class Ledger {
    private final Selection selection;
    private final @Nullable Function<Entry, Call> pricing;
    private final Consumer<Call> report;
    private final DistinctCalls calls = new DistinctCalls(this::add, this::countRepeat);
    private final RelayedTokens relayed = new RelayedTokens(this::addIfSelected);
    private final Set<String> currencies = new TreeSet<>();
    private final Map<String, Long> otherCurrencies = new TreeMap<>();
    private Totals total = Totals.ZERO;
    private @Nullable Span arrivals;
    private long repeats;

    /** A null {@code pricing} leaves the logged prices. */
    public Ledger(Selection selection, @Nullable Function<Entry, Call> pricing, Consumer<Call> report) {
        this.selection = selection;
        this.pricing = pricing;
        this.report = report;
    }

    public void addAll(List<Entry> entries) {
        calls.addAll(entries.stream()
                .filter(entry -> selection.period().contains(entry.time()))
                .map(entry -> pricing == null || selection.isInOtherCurrency(entry)
                        ? Call.asLogged(entry)
                        : pricing.apply(entry))
                .toList());
    }

    /** Throws {@link IllegalArgumentException} if the costs are in several currencies. */
    public Summary close() {
        calls.close();
        relayed.close();
        requireOneCurrency(currencies);
        return new Summary(
                selection,
                total,
                currencies.stream().findFirst().orElse(selection.currency()),
                arrivals,
                repeats,
                otherCurrencies);
    }

    static void requireOneCurrency(Set<String> currencies) {
        if (currencies.size() > 1) {
            throw new IllegalArgumentException("Costs in " + String.join(" and ", new TreeSet<>(currencies))
                    + " cannot be added up. Make a report for each with --currency."
                    + " To reprice one, set analytics.currency to it in the new settings.");
        }
    }

    private void countRepeat(Call call) {
        repeats += selection.matches(call.logged()) ? 1 : 0;
    }

    private void add(Call call) {
        if (pricing == null) {
            addIfSelected(call);
        } else {
            relayed.pass(call);
        }
    }

    /**
     * Counts the call if it is selected. This comes after repricing, since a price can depend on unselected children.
     */
    private void addIfSelected(Call call) {
        Entry entry = call.logged();
        if (!selection.matches(entry)) {
            return;
        }
        if (selection.isInOtherCurrency(entry)) {
            otherCurrencies.merge(entry.currency(), 1L, Long::sum);
            return;
        }
        total = total.plus(Totals.of(call));
        arrivals = arrivals == null ? Span.at(entry.time()) : arrivals.union(Span.at(entry.time()));
        noteCurrency(entry);
        noteCurrency(call.priced());
        report.accept(call);
    }

    private void noteCurrency(Entry entry) {
        if (entry.price() != null && !entry.currency().isEmpty()) {
            currencies.add(entry.currency());
        }
    }
}
