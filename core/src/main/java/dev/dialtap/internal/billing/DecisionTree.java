package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE_1H;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.REASONING;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Evaluates one of DIAL's rate trees for one quantity of a call. */
final class DecisionTree {
    private final Work work;
    private final Quantity priced;
    private boolean guessed;

    DecisionTree(Work work, Quantity priced) {
        this.work = work;
        this.priced = priced;
    }

    static boolean tests(@Nullable RateRule rule, Predicate<RateField> wanted) {
        return rule instanceof RateRule.Choice choice
                && ((choice.field() != null && wanted.test(choice.field()))
                        || tests(choice.ifTrue(), wanted)
                        || tests(choice.ifFalse(), wanted));
    }

    /** The rate at the end of the tree's path for this call; null if that branch is left out. */
    @Nullable
    BigDecimal rate(@Nullable RateRule rule) {
        if (rule instanceof RateRule.Choice choice) {
            return rate(holds(choice) ? choice.ifTrue() : choice.ifFalse());
        }
        return rule instanceof RateRule.Fixed fixed ? fixed.rate() : null;
    }

    /** Whether the rate is a guess, because a test on the way to it used a field that DialTap does not read. */
    boolean guessed() {
        return guessed;
    }

    /** Evaluates one test. As in DIAL, a missing field fails every test, and only numbers can be less or greater. */
    private boolean holds(RateRule.Choice choice) {
        RateField field = choice.field();
        guessed |= field == null;
        String actual = field == null ? null : valueOf(field);
        if (actual == null) {
            return false;
        }
        return switch (choice.operator()) {
            case EQ -> actual.equalsIgnoreCase(choice.value());
            case NE -> !actual.equalsIgnoreCase(choice.value());
            case LT -> isOrdered(actual, choice.value(), order -> order < 0);
            case LE -> isOrdered(actual, choice.value(), order -> order <= 0);
            case GT -> isOrdered(actual, choice.value(), order -> order > 0);
            case GE -> isOrdered(actual, choice.value(), order -> order >= 0);
        };
    }

    private static boolean isOrdered(String actual, String expected, IntPredicate test) {
        try {
            return test.test(new BigDecimal(actual).compareTo(new BigDecimal(expected)));
        } catch (NumberFormatException noNumber) {
            return false;
        }
    }

    private @Nullable String valueOf(RateField field) {
        Counts counts = work.counts();
        long writes = counts.orZero(CACHE_WRITE);
        // The tree is evaluated once for each cache lifetime, with only that lifetime's writes, so a call with both is
        // priced exactly.
        long hourly = priced == CACHE_WRITE ? 0 : counts.orZero(CACHE_WRITE_1H);
        long brief = priced == CACHE_WRITE_1H ? 0 : writes - counts.orZero(CACHE_WRITE_1H);
        boolean split = counts.has(CACHE_WRITE_1H);
        return switch (field) {
            case PROMPT_TOKENS -> count(INPUT);
            case INPUT_TOKENS ->
                work.call().api().name().startsWith("anthropic")
                        ? Long.toString(counts.orZero(INPUT) - counts.orZero(CACHE_READ) - writes)
                        : count(INPUT);
            case OUTPUT_TOKENS -> count(OUTPUT);
            case TOTAL_TOKENS -> count(TOTAL);
            case REASONING_TOKENS -> count(REASONING);
            case CACHE_READS -> count(CACHE_READ);
            case CACHE_WRITES -> count(CACHE_WRITE);
            case TTL -> hourly > 0 ? "1h" : split && brief > 0 ? "5m" : null;
            case WRITES_5M -> split ? Long.toString(brief) : null;
            case WRITES_1H -> split ? Long.toString(hourly) : null;
            case SERVICE_TIER -> work.call().response().terms().serviceTier();
            case REGION -> work.call().response().terms().region();
            case SPEED -> work.call().response().terms().speed();
        };
    }

    private @Nullable String count(Quantity quantity) {
        Long count = work.counts().get(quantity);
        return count == null ? null : count.toString();
    }
}
