package dev.dialtap.internal.billing;

import dev.dialtap.internal.billing.usage.Counts;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on whether a call's usage is its own or its children's. Pricing needs nothing else about the children.
 *
 * @param unpricedBelow the counts relayed from outbound calls that have no price. They stay on those calls' entries
 */
public record Relayed(Kind kind, @Nullable Counts unpricedBelow) {
    static final Relayed OWN = new Relayed(Kind.OWN);

    /** Whose usage the call reported, written in lower case. */
    public enum Kind {
        /** The usage is the call's own, after any part that belongs to outbound calls was taken out. */
        OWN,
        /** The usage is its children's. The call's own rates are a fee on top. */
        CHILDREN,
        /** The usage belongs to the call's outbound calls, and appears only in their entries. */
        SHARED,
        MAYBE_CHILDREN,
        MAYBE_SHARED;

        public boolean isUnsure() {
            return this == MAYBE_CHILDREN || this == MAYBE_SHARED;
        }

        public boolean isOutbound() {
            return this == SHARED || this == MAYBE_SHARED;
        }
    }

    public Relayed(Kind kind) {
        this(kind, null);
    }
}
