package dev.dialtap.usage;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meter;
import dev.dialtap.status.Meters;
import dev.dialtap.status.Tally;
import org.jspecify.annotations.Nullable;

/** Counts the store's failures and warns of them. A reason never quotes a URI or a record. */
final class StoreFailures {
    private final Tally count;
    private final Faults faults;

    StoreFailures(Meters meters, Faults faults) {
        count = meters.get(Meter.STORE_FAILURES);
        this.faults = faults;
    }

    /** Counts a failed operation. It has a cause only if it was sent, and so may have taken effect. */
    StoreUnavailableException count(String reason, @Nullable Throwable cause) {
        count.add(1);
        faults.warn(
                "store",
                () -> "DialTap cannot use its usage store: " + reason
                        + ". Calls are still logged, but per-call keys are refused and roll-ups may be short");
        return new StoreUnavailableException("The usage store is unavailable: " + reason, cause);
    }
}
