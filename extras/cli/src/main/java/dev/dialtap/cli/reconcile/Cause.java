package dev.dialtap.cli.reconcile;

import java.util.Locale;

/** The likely reason why the log and a vendor differ. */
enum Cause {
    EQUAL,
    /** The vendor has calls that DialTap did not log. */
    UNSEEN_CALLS,
    /** The log has calls with {@code billing.unpriced}, which may lack tokens or a rate. */
    FLAGGED_CALLS,
    OTHER_RATE,
    MIDNIGHT,
    /** A charge such as storage or tax. */
    NO_MODEL,
    /** The log has calls that the vendor's files lack. */
    NOT_BILLED,
    /** The log and the vendor have the same calls, but different token counts. */
    OTHER_COUNT,
    /** The costs differ, and the files lack the quantities that would show whether the calls or the rate differ. */
    CALLS_OR_RATE;

    Finding.Verdict because(String detail) {
        return new Finding.Verdict(this, detail, null, "");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
