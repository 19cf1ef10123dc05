package dev.dialtap.internal.pipeline;

import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.api.BackgroundJob;
import java.util.Optional;

/** Prices calls, rolls children up into their parents, and passes each call's entry to the log exactly once. */
public interface Ledger {
    /** The account of a new call. Opening one costs no round trip. */
    Account open();

    /** Backs {@link dev.dialtap.api.TappedCall#backgroundJob}. */
    Optional<BackgroundJob> job(String responseId);

    /** One call's place in a call tree. Any thread may use it. */
    interface Account {
        /** Backs {@link dev.dialtap.api.TappedCall#issueKey}. It does not fail or wait when the store is down. */
        String issueKey(ParentContext forChildren);

        /** Backs {@link dev.dialtap.api.TappedCall#joinParent}. Empty for a key that is unknown or dead. */
        Optional<ParentContext> join(String key);

        /** The account of a call nested in this one within the process. It never throws and costs no round trip. */
        Account openChild();

        /** Ends the call, without blocking. Its entry reaches the log now or later. Called once. */
        void settle(CallResult result);
    }
}
