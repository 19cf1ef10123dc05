package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.usage.Quantity.CACHE_WRITE_1H;

import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.usage.Counts;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Bedrock's counts, whose input leaves out what was read from or written to the cache. */
final class BedrockUsage {
    private static final String[] READ = {"cacheReadInputTokens", "cacheReadInputTokenCount"};
    private static final String[] WRITTEN = {"cacheWriteInputTokens", "cacheWriteInputTokenCount"};

    /** Of Converse's {@code usage}, and of the metrics that end an invocation's stream. */
    static final JsonSelector SELECTOR = JsonSelector.facts(
                    "inputTokens", "inputTokenCount", "outputTokens", "outputTokenCount")
            .with(JsonSelector.FACT, READ)
            .with(JsonSelector.FACT, WRITTEN)
            .with(JsonSelector.SKIPPED.withElements(JsonSelector.facts("ttl", "inputTokens")), "cacheDetails")
            .withOthers(JsonSelector.CONTENT);

    private BedrockUsage() {}

    /** Null without an input or output count. */
    static @Nullable Counts parse(Json usage, CountReader counts) {
        Long forAnHour = null;
        for (Json detail : usage.get("cacheDetails").elements()) {
            if ("1h".equals(detail.get("ttl").text())) {
                forAnHour = Counts.sum(forAnHour, counts.read(detail, "inputTokens"));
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
