package dev.dialtap.internal.call;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.Usage;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.usage.Counts;
import dev.dialtap.internal.usage.UsageFault;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The usage that an application states or adds, and how it combines with the response's. Not thread-safe. */
final class StatedUsage {
    private final Set<UsageFault> faults = EnumSet.noneOf(UsageFault.class);
    private @Nullable Usage replacement;
    private @Nullable Counts added;

    void replace(@Nullable Usage usage) {
        replacement = usage;
    }

    void add(Usage usage) {
        added = added == null ? checked(usage) : added.plus(checked(usage));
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
