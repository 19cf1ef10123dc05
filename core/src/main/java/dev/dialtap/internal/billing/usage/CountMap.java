package dev.dialtap.internal.billing.usage;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The immutable map behind {@link Counts}. Each call makes a hundred or so look-ups, so the counts are in an array,
 * which needs no boxing and no iterator. It implements {@code Map} so that it is stored as one.
 */
final class CountMap extends AbstractMap<Quantity, Long> {
    private static final Quantity[] ALL = Quantity.values();

    static {
        if (ALL.length > Long.SIZE) {
            throw new IllegalStateException("There are more quantities than a long has bits");
        }
    }

    final Quantity[] quantities;
    /** A bit set, by ordinal, of the quantities that have a count. */
    final long present;
    /** The counts by ordinal, with 0 for a quantity that is absent. */
    final long[] counts;

    CountMap(long present, long[] counts) {
        this.present = present;
        this.counts = counts;
        quantities = new Quantity[Long.bitCount(present)];
        long left = present;
        for (int found = 0; left != 0; left &= left - 1) {
            quantities[found++] = ALL[Long.numberOfTrailingZeros(left)];
        }
    }

    static long[] zeros() {
        return new long[ALL.length];
    }

    @SuppressWarnings("EnumOrdinal") // The ordinal is never stored.
    static int index(Quantity quantity) {
        return quantity.ordinal();
    }

    static long bit(Quantity quantity) {
        return 1L << index(quantity);
    }

    @Override
    public int size() {
        return quantities.length;
    }

    @Override
    public Set<Entry<Quantity, Long>> entrySet() {
        Map<Quantity, Long> entries = new EnumMap<>(Quantity.class);
        for (Quantity quantity : quantities) {
            entries.put(quantity, counts[index(quantity)]);
        }
        return Collections.unmodifiableMap(entries).entrySet();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CountMap map
                ? present == map.present && Arrays.equals(counts, map.counts)
                : super.equals(other);
    }

    @Override
    public int hashCode() {
        return entrySet().hashCode();
    }
}
