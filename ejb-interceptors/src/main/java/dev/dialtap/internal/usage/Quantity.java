package dev.dialtap.internal.usage;

import org.jspecify.annotations.Nullable;

/** Something that vendors count and bill. A protocol reads it with one line; storage and roll-ups need no change. */
public enum Quantity {
    /** The total that the vendor states. */
    TOTAL(null),
    INPUT(TOTAL),
    OUTPUT(TOTAL),
    CACHE_READ(INPUT),
    CACHE_WRITE(INPUT),
    REASONING(OUTPUT);

    private final @Nullable Quantity whole;

    Quantity(@Nullable Quantity whole) {
        this.whole = whole;
    }

    /** The quantity whose count includes this one's. */
    public @Nullable Quantity whole() {
        return whole;
    }
}
