package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;

import dev.dialtap.internal.billing.Billing.Unpriced;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;

/** Flags a bill whose counts do not cover all that the call spent. */
final class UsageCheck {
    private UsageCheck() {}

    /** Whether there is any count to apply a rate to. A total alone has no rate. */
    static boolean isBillable(Counts counts) {
        for (Quantity quantity : counts.quantities()) {
            if (quantity == INPUT || quantity == OUTPUT || !quantity.isTokens()) {
                return true;
            }
        }
        return false;
    }

    /**
     * Flags a broken stream, invalid counts or missing counts.
     *
     * @param counts what the rates will be applied to: the charges' usage, or the characters of the bodies
     */
    static void flagGaps(PriceInput call, Charges charges, Counts counts, Bill bill) {
        if (call.isBrokenStream(charges.usage())) {
            bill.flag(Unpriced.BROKEN_STREAM, null);
        } else if (!charges.faults().isEmpty() || hasCachePartWithoutWhole(counts)) {
            bill.flag(Unpriced.INVALID_USAGE, null);
        } else if (!isBillable(counts)
                || (call.isFromResponse(charges.usage())
                        && (lacksCount(call, counts) || call.response().terms().provisional()))) {
            bill.flag(Unpriced.NO_USAGE, null);
        }
    }

    /** Flags the usage members and tools that no protocol prices, unless the operator has declared them free. */
    static void flagUnknown(PriceInput call, PriceSettings settings, Bill bill) {
        for (String name : call.response().terms().notes().unknown().keySet()) {
            if (!settings.isFree(name)) {
                bill.flag(Unpriced.UNKNOWN_USAGE, name);
            }
        }
    }

    /** Whether a required count is missing. Zero input counts as missing, since some proxies fill in zeros. */
    private static boolean lacksCount(PriceInput call, Counts counts) {
        if (!call.api().isLlm() || counts.has(INPUT_CHARACTER)) {
            return false;
        }
        if (call.api().operation().equals("chat")) {
            return counts.orZero(INPUT) == 0 || !counts.has(OUTPUT);
        }
        for (Quantity quantity : counts.quantities()) {
            if (counts.orZero(quantity) > 0) {
                return call.api().operation().equals("generate_content") && counts.orZero(INPUT) == 0;
            }
        }
        // Counts that are all zero are right only for a response that failed before it started.
        return !call.response().failed();
    }

    /**
     * Whether a count such as cached audio comes without the cache total. It is then unknown what else was cached, and
     * whether the input includes it.
     */
    private static boolean hasCachePartWithoutWhole(Counts counts) {
        for (Quantity part : counts.quantities()) {
            Quantity whole = part.whole();
            if (counts.orZero(part) > 0 && whole != null && whole.isPartOf(INPUT) && !counts.has(whole)) {
                return true;
            }
        }
        return false;
    }
}
