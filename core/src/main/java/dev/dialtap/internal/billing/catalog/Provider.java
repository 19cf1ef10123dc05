package dev.dialtap.internal.billing.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A seller of models, as a catalogue lists it.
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
    Model first(Predicate<Model> wanted) {
        return models.stream().filter(wanted).findFirst().orElse(null);
    }

    /** This provider, completed with the other's models, hosts and names. */
    Provider over(Provider other) {
        List<Model> own = new ArrayList<>();
        List<Model> others = new ArrayList<>(other.models);
        for (Model model : models) {
            Model listed = other.first(each -> each.id().equals(model.id()) || each.isKnownAs(model.id()));
            Model merged = listed == null ? model : model.over(listed);
            own.add(merged);
            if (listed != null && model.isSameAs(listed)) {
                // Replace the listed model in place, so that its aliases get the user's prices and separately listed
                // versions keep their own.
                others.set(other.models.indexOf(listed), merged.withNamesOf(listed));
            }
        }
        return new Provider(
                id,
                urlMatch.or(other.urlMatch),
                nameMatch.or(other.nameMatch),
                modelMatch.or(other.modelMatch),
                fallbacks.isEmpty() ? other.fallbacks : fallbacks,
                Stream.concat(own.stream(), others.stream()).toList());
    }
}
