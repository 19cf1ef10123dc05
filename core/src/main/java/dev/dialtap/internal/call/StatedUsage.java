package dev.dialtap.internal.call;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.Usage;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.UsageFault;
import dev.dialtap.internal.protocol.ResponseMetadata;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The usage that an application states or adds, and how it combines with the response's. Not thread-safe. */
final class StatedUsage {
    private static final int MAX_PARTS = 256;

    private final Set<UsageFault> faults = EnumSet.noneOf(UsageFault.class);
    private @Nullable Usage replacement;
    private @Nullable Counts added;
    private final List<Counts> additions = new ArrayList<>(0);

    void replace(@Nullable Usage usage) {
        replacement = usage;
    }

    void add(Usage usage) {
        Counts counts = checked(usage);
        added = added == null ? counts : added.plus(counts);
        if (additions.size() >= MAX_PARTS) {
            additions.set(0, additions.remove(0).plus(additions.get(0)));
        }
        additions.add(counts);
    }

    boolean isEmpty() {
        return replacement == null && added == null;
    }

    Charges combinedWith(ResponseMetadata response) {
        if (replacement == null) {
            faults.addAll(response.usageFaults());
        }
        Counts own = replacement == null ? response.usage() : checked(replacement);
        return Charges.reported(added == null ? own : added.plus(requireNonNullElse(own, Counts.NONE)), faults);
    }

    /** The separate usages that {@link #combinedWith} sums. Empty if the application added none. */
    List<Counts> reports(ResponseMetadata response) {
        if (additions.isEmpty()) {
            return List.of();
        }
        Counts own = replacement == null ? response.usage() : checked(replacement);
        return Stream.concat(Stream.ofNullable(own), additions.stream()).toList();
    }

    private Counts checked(Usage usage) {
        Counts stated = Counts.of(usage);
        Counts.Builder usable = stated.toBuilder();
        stated.known().forEach((quantity, count) -> {
            if (count > Counts.MAX) {
                faults.add(UsageFault.TOO_LARGE);
                usable.put(quantity, null);
            }
        });
        return usable.build();
    }
}
