package dev.dialtap.cli.reconcile;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.PriceInputs;
import dev.dialtap.cli.report.Amount;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The log's side of one item. Not thread-safe. */
final class Tally {
    private static final Set<String> STANDARD_TERMS =
            Set.of("", "default", "standard", "auto", "on_demand", "global", "not_available");
    private static final Pattern OWN_RATE = Pattern.compile("(audio|image|video)_.*|.*_(12h|preview)");

    private final Map<String, Amount> byOwner = new HashMap<>();
    private final Set<BigDecimal> rates = new HashSet<>();
    private final Set<String> deployments = new TreeSet<>();
    private Amount byEnd = Amount.ZERO;
    private long specialCalls;
    private long flaggedCalls;

    /** Adds the use of a call that arrived on the item's day. */
    void add(Use use, Entry call, String owner) {
        byOwner.merge(owner, new Amount(use.quantity(), use.cost()), Amount::plus);
        rates.addAll(use.rates());
        deployments.add(call.deployment());
        flaggedCalls += call.isUnpriced() ? 1 : 0;
        specialCalls += hasStandardTerms(call) && use.model().equals(Use.modelOf(call)) ? 0 : 1;
    }

    /** Adds the use of a call that ended on the item's day. */
    void addByEnd(Use use) {
        byEnd = byEnd.plus(new Amount(use.quantity(), use.cost()));
    }

    Tally plus(Tally other) {
        Tally sum = new Tally();
        for (Tally part : List.of(this, other)) {
            part.byOwner.forEach((owner, amount) -> sum.byOwner.merge(owner, amount, Amount::plus));
            sum.rates.addAll(part.rates);
            sum.deployments.addAll(part.deployments);
            sum.byEnd = sum.byEnd.plus(part.byEnd);
            sum.specialCalls += part.specialCalls;
            sum.flaggedCalls += part.flaggedCalls;
        }
        return sum;
    }

    Amount total() {
        return byOwner.values().stream().reduce(Amount.ZERO, Amount::plus);
    }

    /** The total with each call counted on the day when it ended, not the day when it arrived. */
    Amount byEnd() {
        return byEnd;
    }

    Map<String, Amount> byOwner() {
        return byOwner;
    }

    Set<String> deployments() {
        return deployments;
    }

    boolean hasFlaggedCalls() {
        return flaggedCalls > 0;
    }

    boolean hasUnitsWithoutPrice() {
        return rates.contains(BigDecimal.ZERO);
    }

    /**
     * The one rate that the log applied to all units. Empty if there are several, or if a call had special terms, such
     * as a tier or a discount, so that setting the deployment's rate would not give the vendor's.
     */
    Optional<BigDecimal> plainRate() {
        return specialCalls == 0 && rates.size() == 1 ? rates.stream().findFirst() : Optional.empty();
    }

    private static boolean hasStandardTerms(Entry call) {

        PriceInputs inputs = call.terms().inputs();
        String region = inputs == null ? "" : requireNonNullElse(inputs.inferenceGeo(), "");
        return call.billing().discount() == null
                && STANDARD_TERMS.containsAll(List.of(
                        call.exchange().serviceTier().toLowerCase(Locale.ROOT),
                        call.terms().speed(),
                        region))
                && call.items().stream()
                        .noneMatch(item -> OWN_RATE.matcher(item.kind()).matches());
    }
}
