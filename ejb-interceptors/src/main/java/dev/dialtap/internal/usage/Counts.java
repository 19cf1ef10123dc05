package dev.dialtap.internal.usage;

import static dev.dialtap.internal.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.usage.Quantity.INPUT;
import static dev.dialtap.internal.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.usage.Quantity.REASONING;
import static dev.dialtap.internal.usage.Quantity.TOTAL;

import dev.dialtap.api.Usage;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The counts of one call. A quantity that is absent is unknown, which is not zero. */
public record Counts(Map<Quantity, Long> known) {
    public static final Counts NONE = new Counts(Map.of());

    /** Far beyond any real call, and small enough that sums of counts cannot overflow. */
    public static final long MAX = 1_000_000_000_000L;

    public Counts {
        known = known.isEmpty() ? Map.of() : Collections.unmodifiableMap(new EnumMap<>(known));
    }

    public static Counts of(long input, long output) {
        return new Counts(Map.of(INPUT, input, OUTPUT, output, TOTAL, input + output));
    }

    /** Either side may be unknown. The total is known if both are. */
    public static Counts ofSides(@Nullable Long input, @Nullable Long output) {
        return input != null && output != null
                ? of(input, output)
                : builder().put(INPUT, input).put(OUTPUT, output).build();
    }

    /** The sum of those that are known; null if neither is. */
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
        return new Builder();
    }

    public @Nullable Long get(Quantity quantity) {
        return known.get(quantity);
    }

    public long orZero(Quantity quantity) {
        Long count = known.get(quantity);
        return count == null ? 0 : count;
    }

    public boolean has(Quantity quantity) {
        return known.containsKey(quantity);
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
        for (Map.Entry<Quantity, Long> whole : known.entrySet()) {
            // Modalities divide a count in a way of their own: a token can be both cached and audio.
            long parts = 0;
            long media = 0;
            for (Map.Entry<Quantity, Long> part : known.entrySet()) {
                Quantity quantity = part.getKey();
                if (quantity.whole() == whole.getKey() || quantity.modality() == whole.getKey()) {
                    parts += quantity.isMedia() ? 0 : part.getValue();
                    media += quantity.isMedia() ? part.getValue() : 0;
                }
            }
            if (Math.max(parts, media) > whole.getValue()) {
                return true;
            }
        }
        return false;
    }

    public Builder toBuilder() {
        Builder builder = new Builder();
        builder.known.putAll(known);
        return builder;
    }

    /** Collects counts. */
    public static final class Builder {
        private final Map<Quantity, Long> known = new EnumMap<>(Quantity.class);

        private Builder() {}

        /** Null makes the count unknown. */
        public Builder put(Quantity quantity, @Nullable Long count) {
            if (count == null) {
                known.remove(quantity);
            } else {
                known.put(quantity, count);
            }
            return this;
        }

        public Counts build() {
            return new Counts(known);
        }
    }
}
