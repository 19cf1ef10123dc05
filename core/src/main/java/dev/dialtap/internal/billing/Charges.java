package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.UsageFault;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a call is billed for.
 *
 * @param usage the call's own counts; null if it reported none, and on a fetch
 * @param faults why those counts cannot be trusted
 * @param relayed null if the usage is plainly the call's own
 * @param ownPrice null if the call has no price
 * @param billing null before the call is priced, and for a call that spent nothing
 */
public record Charges(
        @Nullable Counts usage,
        Set<UsageFault> faults,
        @Nullable Relayed relayed,
        @Nullable BigDecimal ownPrice,
        @Nullable Billing billing,
        @JsonUnwrapped Total total) {
    public static final Charges NONE = unpriced(null);

    /**
     * The call together with its descendants.
     *
     * @param price the call's own price plus theirs; null if none of them is priced
     * @param descendants one report for each descendant that had usage; a long list is merged by deployment
     * @param partial whether a descendant's report may be missing
     * @param unpricedDescendants how many descendants are flagged
     */
    public record Total(
            @Nullable BigDecimal price, List<ModelUsage> descendants, boolean partial, int unpricedDescendants) {
        public static final Total NONE = new Total(null, List.of(), false, 0);
    }

    /** One descendant's own tokens, under its deployment's name. */
    public record ModelUsage(String model, Counts usage) {
        /** The most reports that an entry lists. */
        public static final int MOST = 100;

        private static final String OTHERS = "_OTHER";

        /**
         * Sums the reports by deployment into at most {@code most} reports. The last one holds all further deployments.
         */
        public static List<ModelUsage> merge(List<ModelUsage> reports, int most) {
            Map<String, Counts> sums = new LinkedHashMap<>();
            for (ModelUsage report : reports) {
                boolean hasRoom = sums.size() < most - 1 || sums.containsKey(report.model);
                sums.merge(hasRoom ? report.model : OTHERS, report.withTotal(), Counts::plus);
            }
            return sums.entrySet().stream()
                    .map(sum -> new ModelUsage(sum.getKey(), sum.getValue()))
                    .toList();
        }

        /** Fills in a missing total as the line would, so that merging keeps the sum of the totals. */
        private Counts withTotal() {
            return usage.has(TOTAL) ? usage : usage.with(TOTAL, usage.orZero(INPUT) + usage.orZero(OUTPUT));
        }
    }

    public static Charges unpriced(@Nullable Counts usage) {
        return new Charges(usage, Set.of(), null, null, null, Total.NONE);
    }

    /** The charges for counts as they were reported, which are billed even if they contradict each other. */
    public static Charges reported(@Nullable Counts usage, Set<UsageFault> unusable) {
        boolean contradictory = usage != null && usage.isContradictory();
        if (!contradictory && unusable.isEmpty()) {
            return unpriced(usage);
        }
        Set<UsageFault> faults = EnumSet.noneOf(UsageFault.class);
        faults.addAll(unusable);
        if (contradictory) {
            faults.add(UsageFault.CONTRADICTORY);
        }
        return new Charges(usage, Collections.unmodifiableSet(faults), null, null, null, Total.NONE);
    }

    /** The sum of two amounts; null only if both are null. */
    public static @Nullable BigDecimal sum(@Nullable BigDecimal first, @Nullable BigDecimal second) {
        if (first == null) {
            return second;
        }
        return second == null ? first : tidy(first.add(second));
    }

    /** The amount as people write it: 260, not 260.00 or 2.6E+2. */
    public static BigDecimal tidy(BigDecimal amount) {
        BigDecimal stripped = amount.stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }

    public @Nullable BigDecimal price() {
        return total.price;
    }

    public List<ModelUsage> descendants() {
        return total.descendants;
    }

    public boolean partial() {
        return total.partial;
    }

    public int unpricedDescendants() {
        return total.unpricedDescendants;
    }

    /** Replaces the call's own price, also within the total. */
    public Charges billed(@Nullable BigDecimal own, @Nullable Billing explanation) {
        BigDecimal price = total.price;
        BigDecimal below = price == null || ownPrice == null
                ? price
                : price.compareTo(ownPrice) == 0 ? null : price.subtract(ownPrice);
        return new Charges(
                usage,
                faults,
                relayed,
                own,
                explanation,
                new Total(sum(own, below), descendants(), partial(), unpricedDescendants()));
    }

    public Charges withUsage(@Nullable Counts changed) {
        return new Charges(changed, faults, relayed, ownPrice, billing, total);
    }

    public Charges with(@Nullable Relayed changed) {
        return new Charges(usage, faults, changed, ownPrice, billing, total);
    }

    public Charges withTotal(Total changed) {
        return new Charges(usage, faults, relayed, ownPrice, billing, changed);
    }

    /** Whether the call's own price is missing or unsure. */
    public boolean isFlagged() {
        return billing != null && billing.unpriced() != null;
    }

    public boolean is(Relayed.Kind kind) {
        return relayed != null && relayed.kind() == kind;
    }

    /**
     * The counts that the deployment's own rates apply to: the call's, plus those relayed from outbound calls that have
     * no price.
     */
    public @Nullable Counts usageWithUnpricedBelow() {
        return Relay.sum(usage, relayed == null ? null : relayed.unpricedBelow());
    }

    /**
     * Merges the descendants' reports to fit a line. One that the call relays is not merged, so that the line shows the
     * relay.
     */
    public Charges withDescendantsMerged() {
        if (descendants().size() <= ModelUsage.MOST) {
            return this;
        }
        List<ModelUsage> others = new ArrayList<>(descendants());
        Optional<ModelUsage> repeated = others.stream()
                .filter(report -> usage != null && Relay.haveSameTokens(usage, report.usage))
                .findFirst();
        repeated.ifPresent(others::remove);
        List<ModelUsage> merged = Stream.concat(
                        ModelUsage.merge(others, ModelUsage.MOST - 1).stream(), repeated.stream())
                .toList();
        return withTotal(new Total(price(), merged, partial(), unpricedDescendants()));
    }
}
