package dev.dialtap.internal.billing.usage;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.REASONING;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;

import dev.dialtap.api.Usage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The counts of one call. A quantity that is absent is unknown, which is not zero. */
public record Counts(Map<Quantity, Long> known) {
    public static final Counts NONE = new Counts(Map.of());

    /** The largest count that is accepted: far beyond any real call, and small enough that sums cannot overflow. */
    public static final long MAX = 1_000_000_000_000L;

    public Counts {
        if (!(known instanceof CountMap)) {
            Builder copy = builder();
            known.forEach(copy::put);
            known = copy.toMap();
        }
    }

    public static Counts of(long input, long output) {
        return builder()
                .put(INPUT, input)
                .put(OUTPUT, output)
                .put(TOTAL, input + output)
                .build();
    }

    /**
     * Counts from an input and an output, either of which may be null for unknown. The total is set only if both are
     * known.
     */
    public static Counts ofSides(@Nullable Long input, @Nullable Long output) {
        return input != null && output != null
                ? of(input, output)
                : builder().put(INPUT, input).put(OUTPUT, output).build();
    }

    /** The sum of two counts that may be unknown; null if both are. */
    public static @Nullable Long sum(@Nullable Long one, @Nullable Long other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return one + other;
    }

    /** The counts that an application states. */
    public static Counts of(Usage usage) {
        return builder()
                .put(INPUT, usage.promptTokens())
                .put(OUTPUT, usage.completionTokens())
                .put(TOTAL, usage.totalTokens())
                .put(CACHE_READ, usage.cachedTokens())
                .put(CACHE_WRITE, usage.cacheWriteTokens())
                .put(REASONING, usage.reasoningTokens())
                .build();
    }

    public static Builder builder() {
        return new Builder(0, CountMap.zeros());
    }

    public @Nullable Long get(Quantity quantity) {
        return has(quantity) ? orZero(quantity) : null;
    }

    public long orZero(Quantity quantity) {
        return map().counts[CountMap.index(quantity)];
    }

    public boolean has(Quantity quantity) {
        return (map().present & CountMap.bit(quantity)) != 0;
    }

    /** The quantities that have a count, in their enum's order. The caller must not change the array. */
    public Quantity[] quantities() {
        return map().quantities;
    }

    /** These counts with one replaced; null makes it unknown. */
    public Counts with(Quantity quantity, @Nullable Long count) {
        return toBuilder().put(quantity, count).build();
    }

    /** Adds each quantity that either side knows. The total stays known only if both state it. */
    public Counts plus(Counts other) {
        Builder sum = toBuilder();
        other.known.forEach((quantity, count) -> sum.put(quantity, orZero(quantity) + count));
        boolean totalKnown = (known.isEmpty() || has(TOTAL)) && (other.known.isEmpty() || other.has(TOTAL));
        return (totalKnown ? sum : sum.put(TOTAL, null)).build();
    }

    /** Whether the parts of some quantity add up to more than its own count. */
    public boolean isContradictory() {
        for (Quantity whole : quantities()) {
            // Modalities are summed apart from the other parts, since a token can be both cached and audio.
            long parts = 0;
            long media = 0;
            for (Quantity part : quantities()) {
                if (part.whole() == whole || part.modality() == whole) {
                    parts += part.isMedia() ? 0 : orZero(part);
                    media += part.isMedia() ? orZero(part) : 0;
                }
            }
            if (Math.max(parts, media) > orZero(whole)) {
                return true;
            }
        }
        return false;
    }

    public Builder toBuilder() {
        return new Builder(map().present, map().counts.clone());
    }

    private CountMap map() {
        return (CountMap) known;
    }

    public static final class Builder {
        private final long[] counts;
        private long present;

        private Builder(long present, long[] counts) {
            this.present = present;
            this.counts = counts;
        }

        /** Null makes the count unknown. */
        public Builder put(Quantity quantity, @Nullable Long count) {
            counts[CountMap.index(quantity)] = count == null ? 0 : count;
            present = count == null ? present & ~CountMap.bit(quantity) : present | CountMap.bit(quantity);
            return this;
        }

        public Counts build() {
            return new Counts(toMap());
        }

        private CountMap toMap() {
            return new CountMap(present, counts.clone());
        }
    }
}
