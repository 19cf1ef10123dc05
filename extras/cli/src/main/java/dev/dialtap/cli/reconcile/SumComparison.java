package dev.dialtap.cli.reconcile;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.reconcile.vendor.Book;
import dev.dialtap.cli.reconcile.vendor.Figure;
import dev.dialtap.cli.reconcile.vendor.Item;
import dev.dialtap.cli.reconcile.vendor.Kind;
import dev.dialtap.cli.reconcile.vendor.ModelNames;
import dev.dialtap.internal.record.Outcome;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares by day, model and kind, with a vendor that lists sums. */
final class SumComparison implements Comparison {
    private static final Figure NO_CHARGE = new Figure(null, BigDecimal.ZERO, BigDecimal.ZERO);

    private final String vendor;
    private final Book usageBook;
    private final Join usage;
    private final Join costs;
    private final ModelNames models;
    private final Flags flags = new Flags();
    private final Map<String, Set<String>> modelsOfDeployment = new HashMap<>();

    /**
     * A model and kind over all days. Its costs are summed before they are spread, so that gaps at midnight cancel out.
     * {@code counted} says whether the files state its quantity.
     */
    private record Pool(String model, Kind kind, boolean counted) {}

    SumComparison(String vendor, Book usageBook, Book costBook) {
        this.vendor = vendor;
        this.usageBook = usageBook;
        usage = new Join(usageBook);
        costs = new Join(costBook);
        models = new ModelNames(
                vendor,
                Stream.of(usageBook, costBook)
                        .flatMap(book -> book.figures().keySet().stream())
                        .filter(item -> item.kind() != Kind.OTHER)
                        .map(Item::model)
                        .collect(Collectors.toSet()));
    }

    @Override
    public String vendor() {
        return vendor;
    }

    @Override
    public boolean wants(Entry call, String seller) {
        return seller.equals(vendor) && (usage.covers(call) || costs.covers(call));
    }

    @Override
    public boolean comparesCostOf(Entry call) {
        return costs.covers(call);
    }

    @Override
    public void add(Entry call, String owner) {
        String ownModel = models.resolve(Use.modelOf(call));
        flags.add(call, ownModel);
        modelsOfDeployment
                .computeIfAbsent(call.deployment(), unused -> new HashSet<>())
                .add(ownModel);
        for (Use use : Use.of(call)) {
            String model = models.resolve(use.model());
            Kind counted = usageBook.countedAs(use.kind());
            if (counted != null && use.quantity() > 0) {
                usage.add(call, owner, use, model, counted);
            }
            if (use.kind() != Kind.REQUESTS) {
                costs.add(call, owner, use, model, use.kind());
            }
        }
    }

    @Override
    public Outcome close(Spread spread) {
        Map<Item, Match> matches = matches();
        ImpliedRates rates = new ImpliedRates(
                matches.values(),
                deployment ->
                        modelsOfDeployment.getOrDefault(deployment, Set.of()).size() == 1);
        Diagnosis diagnosis = new Diagnosis(matches, flags, rates);
        spread(matches.values(), spread);
        return new Outcome(
                matches.values().stream()
                        .map(match -> finding(match, diagnosis.of(match)))
                        .toList(),
                rates.settings());
    }

    private Map<Item, Match> matches() {
        Map<Item, Pair> counts = usage.pairs(models, Figure.count(0));
        Map<Item, Match> matches = new HashMap<>();
        counts.forEach((item, pair) -> matches.put(item, new Match(item, pair, null)));
        Map<Item, Pair> quantities = withUndividedSums(counts);
        costs.pairs(models, NO_CHARGE).forEach((item, money) -> {
            Pair own = item.kind() == Kind.ALL || money.billed().quantity() == null ? null : money;
            matches.put(item, new Match(item, quantities.getOrDefault(item, own), money));
        });
        return matches;
    }

    /** Adds token totals for each day and for each day and model, to match costs that are not divided by kind. */
    private static Map<Item, Pair> withUndividedSums(Map<Item, Pair> counts) {
        Map<Item, Pair> all = new HashMap<>(counts);
        counts.forEach((item, pair) -> item.wholes().stream()
                .filter(whole -> item.kind().isTokens() && whole.kind() == Kind.ALL)
                .distinct()
                .forEach(whole -> all.merge(whole, pair, Pair::plus)));
        return all;
    }

    private Finding finding(Match match, Finding.Verdict verdict) {
        Pair counts = match.counts();
        Pair money = match.money();
        // If the vendor gives only a cost for tokens, take the logged token count from the cost comparison.
        Pair logged = counts != null ? counts : match.item().kind().isTokens() ? money : null;
        return new Finding(
                vendor,
                match.item(),
                "",
                new Finding.Side(
                        logged == null ? null : logged.log().total().quantity(),
                        money == null ? null : money.log().total().cost()),
                new Finding.Side(
                        counts == null ? null : counts.billed().quantity(),
                        money == null ? null : money.billed().cost()),
                verdict);
    }

    private static void spread(Collection<Match> matches, Spread spread) {
        Map<Pool, Match> pools = new HashMap<>();
        for (Match match : matches) {
            if (match.money() != null) {
                Pool pool = new Pool(match.item().model(), match.item().kind(), match.counts() != null);
                pools.merge(
                        pool,
                        match,
                        (one, other) -> new Match(
                                one.item(), plus(one.counts(), other.counts()), plus(one.money(), other.money())));
            }
        }
        pools.values().forEach(spread::add);
    }

    private static @Nullable Pair plus(@Nullable Pair one, @Nullable Pair other) {
        return one == null || other == null ? null : one.plus(other);
    }
}
