package dev.dialtap.wire;

import dev.dialtap.api.Usage;
import org.jspecify.annotations.Nullable;

/** The {@code usage} of the OpenAI APIs, under the names that compatible servers give its counts too. */
final class OpenAiUsage {
    private static final Shape DETAILS =
            Shape.facts("cached_tokens", "cache_write_tokens", "cache_creation_tokens", "reasoning_tokens");
    private static final String[] DETAILS_NAMES = {
        "prompt_tokens_details", "completion_tokens_details", "input_tokens_details", "output_tokens_details"
    };

    static final Shape SHAPE = Shape.facts(
                    "prompt_tokens",
                    "completion_tokens",
                    "total_tokens",
                    "input_tokens",
                    "output_tokens",
                    "prompt_cache_hit_tokens",
                    "cached_tokens",
                    "num_cached_tokens",
                    "cache_read_input_tokens",
                    "cache_creation_input_tokens",
                    "reasoning_tokens")
            .with(DETAILS, DETAILS_NAMES);

    static final Shape SHAPE_WITH_CONTENT =
            SHAPE.with(DETAILS.withOthers(Shape.CONTENT), DETAILS_NAMES).withOthers(Shape.CONTENT);

    private OpenAiUsage() {}

    /** Null unless there is an input, output or total count. */
    static @Nullable Usage read(Json usage) {
        if (usage.isBlank()) {
            return null;
        }
        Long prompt = count(usage, "prompt_tokens", "input_tokens");
        Long completion = count(usage, "completion_tokens", "output_tokens");
        Long total = count(usage, "total_tokens");
        if (prompt == null && completion == null && total == null) {
            return null;
        }
        Json input = usage.get("prompt_tokens_details").or(usage.get("input_tokens_details"));
        Json output = usage.get("completion_tokens_details").or(usage.get("output_tokens_details"));
        // A count in the details has the last word over one beside the totals.
        Long cached = count(
                usage, "prompt_cache_hit_tokens", "cached_tokens", "num_cached_tokens", "cache_read_input_tokens");
        return new Usage(
                prompt,
                completion,
                total,
                Facts.latest(cached, count(input, "cached_tokens")),
                Facts.latest(
                        count(usage, "cache_creation_input_tokens"),
                        count(input, "cache_write_tokens", "cache_creation_tokens")),
                Facts.latest(count(usage, "reasoning_tokens"), count(output, "reasoning_tokens")));
    }

    private static @Nullable Long count(Json object, String... spellings) {
        for (String name : spellings) {
            Long count = object.get(name).count();
            if (count != null) {
                return count;
            }
        }
        return null;
    }
}
