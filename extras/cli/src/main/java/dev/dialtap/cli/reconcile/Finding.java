package dev.dialtap.cli.reconcile;

import dev.dialtap.cli.reconcile.vendor.Item;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A row of the result.
 *
 * @param call OpenRouter's id of the call; empty in a row of sums
 */
record Finding(String vendor, Item item, String call, Side log, Side billed, Verdict verdict) {
    /** The log's or the vendor's figures. Each is null if it is not stated. */
    record Side(@Nullable Long quantity, @Nullable BigDecimal cost) {
        static final Side NOTHING = new Side(0L, BigDecimal.ZERO);
    }

    /**
     * @param impliedRate the vendor's cost for one unit, if that is not the log's
     * @param setting makes the log use that rate; empty if no setting would
     */
    record Verdict(Cause cause, String detail, @Nullable BigDecimal impliedRate, String setting) {
        static final Verdict EQUAL = Cause.EQUAL.because("");
    }

    boolean isGap() {
        return verdict.cause() != Cause.EQUAL;
    }

    /** The vendor's cost less the log's. */
    @Nullable
    BigDecimal difference() {
        return log.cost() == null || billed.cost() == null
                ? null
                : billed.cost().subtract(log.cost());
    }
}
