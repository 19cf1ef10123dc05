package dev.dialtap.internal.catalog;

import java.util.List;
import java.util.function.Predicate;

/**
 * A model of a catalogue.
 *
 * @param match tests a name in lower case
 * @param prices never empty
 */
record Model(
        String id,
        Predicate<String> match,
        List<PriceSet> prices,
        List<PriceSet> variants,
        List<PriceSet> multipliers) {

    /** As a reseller offers it: the maker's tiers and regions say nothing about the reseller's. */
    Model resold() {
        return new Model(id, match, prices, List.of(), List.of());
    }
}
