package dev.dialtap.internal.catalog;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A vendor of a catalogue.
 *
 * @param fallbacks the ids of the providers whose models this one resells
 */
record Provider(
        String id,
        Predicate<String> urlMatch,
        Predicate<String> nameMatch,
        Predicate<String> modelMatch,
        List<String> fallbacks,
        List<Model> models) {

    @Nullable
    Model model(String name) {
        for (Model model : models) {
            if (model.match().test(name)) {
                return model;
            }
        }
        return null;
    }
}
