package dev.dialtap.cli.reconcile;

import static java.util.Objects.requireNonNull;

import dev.dialtap.cli.report.Amount;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Divides the vendors' total among those who caused it, in whole cents that add up exactly. Not thread-safe. */
final class Spread {
    private static final MathContext DIGITS = MathContext.DECIMAL128;
    private static final Payer UNSEEN = new Payer("(not in the log)", true);
    private static final Payer UNPRICED = new Payer("(unpriced or not in the log)", true);
    private static final Payer WITHOUT_MODEL = new Payer("(no model)", true);

    private final Map<Payer, BigDecimal> exact = new HashMap<>();
    private final Map<Payer, BigDecimal> logged = new HashMap<>();
    private BigDecimal total = BigDecimal.ZERO;

    /** @param remainder whether it stands for charges that nobody in the log caused */
    record Payer(String name, boolean remainder) {}

    /** @param logCost null for a remainder */
    record Share(Payer payer, @Nullable BigDecimal logCost, BigDecimal amount) {}

    /** Adds the cost of one model and kind over the whole period. */
    void add(Match match) {
        Pair money = requireNonNull(match.money());
        // Weight by tokens if some calls have no price, since weighting by cost would give those calls no share.
        boolean byQuantity = match.hasUnitCost() && money.log().hasUnitsWithoutPrice();
        Function<Amount, BigDecimal> weight =
                amount -> byQuantity ? BigDecimal.valueOf(amount.quantity()) : amount.cost();
        BigDecimal allWeight = weight.apply(money.log().total());
        BigDecimal caused = allWeight.signum() == 0 ? BigDecimal.ZERO : causedByLog(match, money);
        money.log().byOwner().forEach((owner, amount) -> {
            Payer payer = new Payer(owner, false);
            logged.merge(payer, amount.cost(), BigDecimal::add);
            charge(
                    payer,
                    caused.signum() == 0
                            ? caused
                            : caused.multiply(weight.apply(amount)).divide(allWeight, DIGITS));
        });
        charge(
                match.isWithoutModel() ? WITHOUT_MODEL : hasUnknownShares(match, money) ? UNPRICED : UNSEEN,
                money.billed().cost().subtract(caused));
        total = total.add(money.billed().cost());
    }

    void addCall(String owner, BigDecimal logCost, BigDecimal billed) {
        logged.merge(new Payer(owner, false), logCost, BigDecimal::add);
        charge(new Payer(owner, false), billed);
        total = total.add(billed);
    }

    void addUnseen(BigDecimal billed) {
        charge(UNSEEN, billed);
        total = total.add(billed);
    }

    /** Rounds each share down, and gives the leftover cents to the shares that lost most by rounding. */
    List<Share> shares(int decimals) {
        BigDecimal cent = BigDecimal.ONE.movePointLeft(decimals);
        Map<Payer, BigDecimal> rounded = new HashMap<>();
        exact.forEach((payer, amount) -> rounded.put(payer, amount.setScale(decimals, RoundingMode.FLOOR)));
        BigDecimal left =
                rounded.values().stream().reduce(total.setScale(decimals, RoundingMode.HALF_UP), BigDecimal::subtract);
        exact.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<Payer, BigDecimal> share) -> share.getValue()
                                .setScale(decimals, RoundingMode.FLOOR)
                                .subtract(share.getValue()))
                        .thenComparing(share -> share.getKey().name()))
                .limit(left.movePointRight(decimals).longValueExact())
                .forEach(share -> rounded.merge(share.getKey(), cent, BigDecimal::add));
        return rounded.entrySet().stream()
                .filter(share -> !share.getKey().remainder() || share.getValue().signum() != 0)
                .map(share -> new Share(share.getKey(), logged.get(share.getKey()), share.getValue()))
                .sorted(Comparator.comparing((Share share) -> share.payer().remainder())
                        .thenComparing(Share::amount, Comparator.reverseOrder())
                        .thenComparing(share -> share.payer().name()))
                .toList();
    }

    /**
     * The part of the vendor's cost that logged calls caused: their units at the vendor's rate or, without units, at
     * most their logged cost.
     */
    private static BigDecimal causedByLog(Match match, Pair money) {
        BigDecimal billed = money.billed().cost();
        Pair counts = match.counts();
        if (counts != null && counts.quantityGap() <= 0 && !hasUnknownShares(match, money)) {
            return billed;
        }
        if (counts != null && match.hasUnitCost()) {
            long logged = counts.log().total().quantity();
            return billed.multiply(BigDecimal.valueOf(logged))
                    .divide(BigDecimal.valueOf(logged + counts.quantityGap()), DIGITS);
        }
        return money.costsAgree() ? billed : billed.min(money.log().total().cost());
    }

    /**
     * Whether the shares cannot be computed: without a unit cost, weighting by logged cost would make priced calls pay
     * for unpriced ones.
     */
    private static boolean hasUnknownShares(Match match, Pair money) {
        return !match.hasUnitCost() && money.log().hasFlaggedCalls();
    }

    private void charge(Payer payer, BigDecimal amount) {
        exact.merge(payer, amount, BigDecimal::add);
    }
}
