package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;

/** Splits nested counts, such as input and cached input, into disjoint parts, so that each unit is billed once. */
final class Itemizer {
    private Itemizer() {}

    /**
     * The parts, none of them empty.
     *
     * @param overlapped whether modality counts were reduced, because the response did not say how much of them was cached
     */
    record Parts(Map<Quantity, Long> counts, boolean overlapped) {}

    /** Splits the counts. A quantity that is not in {@code rated} is billed as part of the one that contains it. */
    static Parts split(Counts counts, Set<Quantity> rated) {
        Map<Quantity, Long> parts = new EnumMap<>(Quantity.class);
        boolean overlapped = false;
        // A quantity is declared after the one that contains it, so reverse order handles parts first.
        for (int i = counts.quantities().length - 1; i >= 0; i--) {
            Quantity quantity = counts.quantities()[i];
            long rest = counts.orZero(quantity);
            if (!standsAlone(quantity, rated)) {
                continue;
            }
            for (Map.Entry<Quantity, Long> part : parts.entrySet()) {
                rest -= part.getKey().isPartOf(quantity) ? part.getValue() : 0;
            }
            if (rest > 0) {
                parts.put(quantity, rest);
            } else if (rest < 0) {
                overlapped = true;
                shrinkMedia(parts, quantity, -rest);
            }
        }
        return new Parts(parts, overlapped);
    }

    /**
     * Whether the quantity gets its own item. Cached audio needs one even without a rate if the cache and audio both
     * have rates, or both of their items would bill it.
     */
    private static boolean standsAlone(Quantity quantity, Set<Quantity> rated) {
        Quantity whole = quantity.whole();
        Quantity modality = quantity.modality();
        return quantity != TOTAL
                && (whole == null
                        || whole == TOTAL
                        || rated.contains(quantity)
                        || (modality != null && rated.contains(modality) && rated.contains(whole)));
    }

    private static void shrinkMedia(Map<Quantity, Long> parts, Quantity whole, long excess) {
        long left = excess;
        for (Map.Entry<Quantity, Long> part : parts.entrySet()) {
            if (part.getKey().isMedia() && part.getKey().whole() == whole) {
                long taken = Math.min(left, part.getValue());
                part.setValue(part.getValue() - taken);
                left -= taken;
            }
        }
        parts.values().removeIf(count -> count == 0);
    }
}
