package dev.dialtap.wire;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.Usage;
import org.jspecify.annotations.Nullable;

/** Anthropic's running totals: the latest value of each counts, and one that a report leaves out stays. */
final class AnthropicUsage {
    private static final Shape DETAILS = Shape.facts("thinking_tokens");

    static final Shape SHAPE = Shape.facts(
                    "input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
            .with(DETAILS, "output_tokens_details");

    static final Shape SHAPE_WITH_CONTENT = SHAPE.with(DETAILS.withOthers(Shape.CONTENT), "output_tokens_details")
            .withOthers(Shape.CONTENT);

    private @Nullable Long uncached;
    private @Nullable Long output;
    private @Nullable Long cacheRead;
    private @Nullable Long cacheWrite;
    private @Nullable Long thinking;

    /** The usage with one more report; null while there is no input or output count. */
    @Nullable
    Usage after(Json report) {
        uncached = Facts.latest(uncached, report.get("input_tokens").count());
        output = Facts.latest(output, report.get("output_tokens").count());
        cacheRead =
                Facts.latest(cacheRead, report.get("cache_read_input_tokens").count());
        cacheWrite = Facts.latest(
                cacheWrite, report.get("cache_creation_input_tokens").count());
        thinking = Facts.latest(
                thinking,
                report.get("output_tokens_details").get("thinking_tokens").count());
        if (uncached == null && output == null) {
            return null;
        }
        // Unlike OpenAI's, Anthropic's input count leaves out what was read from or written to the cache.
        Long prompt = uncached == null
                ? null
                : uncached + requireNonNullElse(cacheRead, 0L) + requireNonNullElse(cacheWrite, 0L);
        Long total = prompt == null || output == null ? null : prompt + output;
        return new Usage(prompt, output, total, cacheRead, cacheWrite, thinking);
    }
}
