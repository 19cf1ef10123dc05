package dev.dialtap.internal.call;

import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.usage.UsageFault;
import dev.dialtap.api.Usage;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The usage that an application states or adds, and how it combines with the response's. Not thread-safe. */
final class StatedUsage {
    private final Set<UsageFault> faults = EnumSet.noneOf(UsageFault.class);
    private @Nullable Usage replacement;
    private @Nullable Usage added;

    void replace(@Nullable Usage usage) {
        replacement = usage;
    }

    void add(Usage usage) {
        added = sum(added, usage);
    }

    boolean isEmpty() {
        return replacement == null && added == null;
    }

    Charges combinedWith(ResponseMetadata response) {
        if (replacement == null) {
            faults.addAll(response.usageFaults());
        }
        Usage own = replacement == null ? response.usage() : sum(null, replacement);
        return Charges.reported(added == null ? own : sum(own, added), faults);
    }

    private Usage sum(@Nullable Usage sum, Usage more) {
        return new Usage(
                sum(sum, more, Usage::promptTokens),
                sum(sum, more, Usage::completionTokens),
                sum == null || (sum.totalTokens() != null && more.totalTokens() != null)
                        ? sum(sum, more, Usage::totalTokens)
                        : null,
                sum(sum, more, Usage::cachedTokens),
                sum(sum, more, Usage::cacheWriteTokens),
                sum(sum, more, Usage::reasoningTokens));
    }

    private @Nullable Long sum(@Nullable Usage sum, Usage more, Function<Usage, @Nullable Long> member) {
        Long before = sum == null ? null : member.apply(sum);
        Long count = member.apply(more);
        if (count != null && count > CountReader.MAX_COUNT) {
            faults.add(UsageFault.TOO_LARGE);
            return before;
        }
        return before == null || count == null ? (count == null ? before : count) : Long.valueOf(before + count);
    }
}
