package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE_1H;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.NotesBuilder;
import dev.dialtap.internal.protocol.StatedCost;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Bedrock's counts, whose input leaves out what was read from or written to the cache. */
final class BedrockUsage {
    private static final String[] READ = {"cacheReadInputTokens", "cacheReadInputTokenCount"};
    private static final String[] WRITTEN = {"cacheWriteInputTokens", "cacheWriteInputTokenCount"};

    /** The members of Converse's {@code usage}, and of the metrics that end an InvokeModel stream. */
    private static final UsageMembers MEMBERS = StatedCost.MEMBERS
            .and("inputTokens", "inputTokenCount", "outputTokens", "outputTokenCount")
            .and(READ)
            .and(WRITTEN)
            .and(UsageMembers.of("ttl", "inputTokens"), "cacheDetails")
            .and("totalTokens", "invocationLatency", "firstByteLatency");

    static final JsonSelector SELECTOR = MEMBERS.selector();

    private BedrockUsage() {}

    /** Null without an input or output count. */
    static @Nullable Counts read(Json usage, MetadataBuilder metadata) {
        CountReader counts = metadata.counts();
        NotesBuilder notes = metadata.notes();
        MEMBERS.noteUnknown(usage, "", notes);
        Long forAnHour = null;
        for (Json detail : usage.get("cacheDetails").elements()) {
            String lifetime = requireNonNullElse(detail.get("ttl").text(), "5m");
            if (lifetime.equals("1h")) {
                forAnHour = Counts.sum(forAnHour, counts.read(detail, "inputTokens"));
            } else if (!lifetime.equals("5m")) {
                notes.unknown("cacheDetails." + lifetime, requireNonNullElse(counts.read(detail, "inputTokens"), 0L));
            }
        }
        Counts reported = of(
                counts.read(usage, "inputTokens", "inputTokenCount"),
                counts.read(usage, "outputTokens", "outputTokenCount"),
                counts.read(usage, READ),
                counts.read(usage, WRITTEN));
        return reported == null ? null : reported.with(CACHE_WRITE_1H, forAnHour);
    }

    static @Nullable Counts ofHeaders(Function<String, @Nullable String> header, CountReader counts) {
        return of(
                counts.read(header.apply("X-Amzn-Bedrock-Input-Token-Count")),
                counts.read(header.apply("X-Amzn-Bedrock-Output-Token-Count")),
                counts.read(header.apply("X-Amzn-Bedrock-Cache-Read-Input-Token-Count")),
                counts.read(header.apply("X-Amzn-Bedrock-Cache-Write-Input-Token-Count")));
    }

    private static @Nullable Counts of(
            @Nullable Long fresh, @Nullable Long output, @Nullable Long read, @Nullable Long written) {
        if (fresh == null && output == null) {
            return null;
        }
        Long input = fresh == null ? null : Counts.sum(fresh, Counts.sum(read, written));
        return Counts.ofSides(input, output).with(CACHE_READ, read).with(CACHE_WRITE, written);
    }
}
