package dev.dialtap.internal.protocol.anthropic;

import static dev.dialtap.internal.protocol.CountReader.orZero;
import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.api.Usage;
import org.jspecify.annotations.Nullable;

/** Anthropic's running totals, plus the compaction steps that those totals leave out. */
final class AnthropicUsage {
    private static final JsonSelector DETAILS = JsonSelector.facts("thinking_tokens");
    private static final JsonSelector COUNTS =
            JsonSelector.facts("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");
    private static final JsonSelector STEP = COUNTS.with(JsonSelector.FACT, "type", "model");
    static final JsonSelector SHAPE =
            COUNTS.with(DETAILS, "output_tokens_details").with(JsonSelector.SKIPPED.withElements(STEP), "iterations");
    static final JsonSelector SHAPE_WITH_CONTENT = SHAPE.with(DETAILS.withOthers(JsonSelector.CONTENT), "output_tokens_details")
            .with(JsonSelector.CONTENT.withElements(STEP.withOthers(JsonSelector.CONTENT)), "iterations")
            .withOthers(JsonSelector.CONTENT);

    private Counts totals = Counts.NONE;
    private Counts compactions = Counts.NONE;

    /** Unlike OpenAI's, Anthropic's input count leaves out what was read from or written to the cache. */
    private record Counts(
            @Nullable Long uncached,
            @Nullable Long cacheRead,
            @Nullable Long cacheWrite,
            @Nullable Long output,
            @Nullable Long thinking) {
        static final Counts NONE = new Counts(null, null, null, null, null);

        static Counts of(Json report, CountReader counts) {
            return new Counts(
                    counts.read(report, "input_tokens"),
                    counts.read(report, "cache_read_input_tokens"),
                    counts.read(report, "cache_creation_input_tokens"),
                    counts.read(report, "output_tokens"),
                    counts.read(report.get("output_tokens_details"), "thinking_tokens"));
        }

        /** Proxies fill what they do not know with 0, so an input class falls to 0 only if another one grows. */
        Counts updatedBy(Counts later) {
            boolean moved = orZero(later.uncached) > orZero(uncached)
                    || orZero(later.cacheRead) > orZero(cacheRead)
                    || orZero(later.cacheWrite) > orZero(cacheWrite);
            return new Counts(
                    moved ? MetadataBuilder.latest(uncached, later.uncached) : MetadataBuilder.running(uncached, later.uncached),
                    moved ? MetadataBuilder.latest(cacheRead, later.cacheRead) : MetadataBuilder.running(cacheRead, later.cacheRead),
                    moved ? MetadataBuilder.latest(cacheWrite, later.cacheWrite) : MetadataBuilder.running(cacheWrite, later.cacheWrite),
                    MetadataBuilder.running(output, later.output),
                    MetadataBuilder.running(thinking, later.thinking));
        }

        Counts plus(Counts other) {
            return new Counts(
                    sum(uncached, other.uncached),
                    sum(cacheRead, other.cacheRead),
                    sum(cacheWrite, other.cacheWrite),
                    sum(output, other.output),
                    sum(thinking, other.thinking));
        }

        private static @Nullable Long sum(@Nullable Long one, @Nullable Long other) {
            return one == null ? other : Long.valueOf(one + orZero(other));
        }
    }

    void read(Json report, MetadataBuilder facts) {
        totals = totals.updatedBy(Counts.of(report, facts.counts()));
        if (!report.get("iterations").elements().isEmpty()) {
            readSteps(report.get("iterations"), facts);
        }
        Counts all = totals.plus(compactions);
        if (all.uncached != null || all.output != null) {
            Long prompt = all.uncached == null ? null : all.uncached + orZero(all.cacheRead) + orZero(all.cacheWrite);
            Long total = prompt == null || all.output == null ? null : prompt + all.output;
            facts.usage(new Usage(prompt, all.output, total, all.cacheRead, all.cacheWrite, all.thinking));
        }
    }

    /** Each report lists all steps so far. */
    private void readSteps(Json steps, MetadataBuilder facts) {
        compactions = Counts.NONE;
        for (Json step : steps.elements()) {
            String type = step.get("type").text();
            if ("compaction".equals(type)) {
                compactions = compactions.plus(Counts.of(step, facts.counts()));
            } else if ("fallback_message".equals(type)) {
                facts.answeredBy(step.get("model"));
            }
        }
    }
}
