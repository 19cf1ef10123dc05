package dev.dialtap.internal.body;

import org.jspecify.annotations.Nullable;

/** The three body members of an entry, or the reason why it has none. */
public sealed interface Bodies {
    Bodies EMPTY = new Kept(BodyText.EMPTY, BodyText.EMPTY, null);

    /** The bytes that these bodies hold on the heap. */
    long size();

    /** Bodies to write. With no {@code assembled} text, the response stands in for it. */
    record Kept(
            BodyText request, BodyText response, @Nullable BodyText assembled) implements Bodies {
        @Override
        public long size() {
            return (long) request.length() + response.length() + (assembled == null ? 0 : assembled.length());
        }
    }

    /** Written in lower case as {@code bodies_omitted}. */
    enum Omitted implements Bodies {
        SECURED,
        UNAUTHENTICATED,
        DISABLED,
        BUDGET,
        /** The entry comes from the journal, which holds no bodies. */
        RECOVERED,
        /** Removed from a rolled file after {@code analytics.keepBodyDays}. */
        RETENTION,
        /** The line was too large for a shipper's destination. */
        SIZE;

        @Override
        public long size() {
            return 0;
        }
    }
}
