package dev.dialtap.internal.store.tree;

import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.record.CallRecord;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A call's last pricing step, which must wait until its descendants have reported their usage.
 *
 * @param reported the usage in the call's answer, before any was attributed to an outbound call
 * @param changesPrice whether the step may change the price. If so, the ancestors get the call's share only after it
 */
public record Settlement(
        @Nullable Counts reported, boolean changesPrice, BiFunction<CallRecord, Answers, CallRecord> step) {
    public static Settlement none(@Nullable Counts reported) {
        return new Settlement(reported, false, (entry, below) -> entry);
    }
}
