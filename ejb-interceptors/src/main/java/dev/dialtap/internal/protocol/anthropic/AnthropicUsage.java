package dev.dialtap.internal.protocol.anthropic;

import static dev.dialtap.internal.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.usage.Quantity.INPUT;
import static dev.dialtap.internal.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.usage.Quantity.REASONING;
import static dev.dialtap.internal.usage.Quantity.TOTAL;

import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.usage.Counts;
import dev.dialtap.internal.usage.Quantity;
import java.util.List;

/** Anthropic's running totals, plus the compaction steps that those totals leave out. */
final class AnthropicUsage {
    private static final JsonSelector DETAILS = JsonSelector.facts("thinking_tokens");
    private static final JsonSelector COUNTS = JsonSelector.facts(
            "input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");
    private static final JsonSelector STEP = COUNTS.with(JsonSelector.FACT, "type", "model");
    static final JsonSelector SELECTOR =
            COUNTS.with(DETAILS, "output_tokens_details").with(JsonSelector.SKIPPED.withElements(STEP), "iterations");
    static final JsonSelector SELECTOR_WITH_CONTENT = SELECTOR.with(
                    DETAILS.withOthers(JsonSelector.CONTENT), "output_tokens_details")
            .with(JsonSelector.CONTENT.withElements(STEP.withOthers(JsonSelector.CONTENT)), "iterations")
            .withOthers(JsonSelector.CONTENT);

    private static final List<Quantity> INPUT_CLASSES = List.of(INPUT, CACHE_READ, CACHE_WRITE);

    // In both, INPUT is Anthropic's own count, which leaves out what was read from or written to the cache.
    private Counts totals = Counts.NONE;
    private Counts compactions = Counts.NONE;

    void read(Json report, MetadataBuilder metadata) {
        totals = updated(totals, parse(report, metadata.counts()));
        if (!report.get("iterations").elements().isEmpty()) {
            readSteps(report.get("iterations"), metadata);
        }
        Counts all = totals.plus(compactions);
        if (all.has(INPUT)) {
            all = all.with(INPUT, all.orZero(INPUT) + all.orZero(CACHE_READ) + all.orZero(CACHE_WRITE));
        }
        if (all.has(INPUT) && all.has(OUTPUT)) {
            all = all.with(TOTAL, all.orZero(INPUT) + all.orZero(OUTPUT));
        }
        if (all.has(INPUT) || all.has(OUTPUT)) {
            metadata.usage(all);
        }
    }

    private static Counts parse(Json report, CountReader counts) {
        return Counts.builder()
                .put(INPUT, counts.read(report, "input_tokens"))
                .put(CACHE_READ, counts.read(report, "cache_read_input_tokens"))
                .put(CACHE_WRITE, counts.read(report, "cache_creation_input_tokens"))
                .put(OUTPUT, counts.read(report, "output_tokens"))
                .put(REASONING, counts.read(report.get("output_tokens_details"), "thinking_tokens"))
                .build();
    }

    /** Proxies fill what they do not know with 0, so 0 replaces a count only if another class of input has grown. */
    private static Counts updated(Counts earlier, Counts later) {
        boolean moved = INPUT_CLASSES.stream().anyMatch(input -> later.orZero(input) > earlier.orZero(input));
        Counts.Builder merged = earlier.toBuilder();
        later.known().forEach((quantity, count) -> {
            if (count > 0 || !earlier.has(quantity) || (moved && INPUT_CLASSES.contains(quantity))) {
                merged.put(quantity, count);
            }
        });
        return merged.build();
    }

    /** Each report lists all steps so far. */
    private void readSteps(Json steps, MetadataBuilder metadata) {
        compactions = Counts.NONE;
        for (Json step : steps.elements()) {
            String type = step.get("type").text();
            if ("compaction".equals(type)) {
                compactions = compactions.plus(parse(step, metadata.counts()));
            } else if ("fallback_message".equals(type)) {
                metadata.answeredBy(step.get("model"));
            }
        }
    }
}
