package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.CountReader.orZero;
import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.api.Usage;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code usage} of the OpenAI APIs, under the names that compatible servers give its counts too. */
final class OpenAiUsage {
    private static final JsonSelector DETAILS = JsonSelector.facts(
            "cached_tokens", "cache_write_tokens", "cache_creation_tokens", "reasoning_tokens", "audio_tokens");
    private static final String[] DETAILS_NAMES = {
        "prompt_tokens_details", "completion_tokens_details", "input_tokens_details", "output_tokens_details"
    };

    static final JsonSelector SHAPE = JsonSelector.facts(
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

    static final JsonSelector SHAPE_WITH_CONTENT =
            SHAPE.with(DETAILS.withOthers(JsonSelector.CONTENT), DETAILS_NAMES).withOthers(JsonSelector.CONTENT);

    private OpenAiUsage() {}

    /** Whether it has an input, output or total count. */
    static boolean isReport(Json usage) {
        return !usage.isBlank() && parse(usage, new CountReader()) != null;
    }

    /** Takes the usage of a model that generates output. */
    static void read(Json usage, MetadataBuilder facts) {
        Usage reported = usage.isBlank() ? null : parse(usage, facts.counts());
        if (reported != null) {
            boolean usable = facts.counts().faults().isEmpty();
            long audio = orZero(facts.counts().read(inputDetails(usage), "audio_tokens"));
            facts.usage(updated(facts.usage(), usable ? withTotalAccountedFor(reported, audio) : reported));
        }
    }

    /** Takes the usage of a model that has only input, which some servers report as the total alone. */
    static void readInputOnly(Json usage, MetadataBuilder facts) {
        Usage reported = parse(usage, facts.counts());
        if (reported != null) {
            long rest = orZero(reported.totalTokens()) - orZero(reported.completionTokens());
            boolean fromTotal = reported.totalTokens() != null && rest >= orZero(reported.promptTokens());
            facts.usage(with(
                    reported, fromTotal ? Long.valueOf(rest) : reported.promptTokens(), reported.completionTokens()));
        }
    }

    private static @Nullable Usage parse(Json usage, CountReader counts) {
        Long prompt = counts.read(usage, "prompt_tokens", "input_tokens");
        Long completion = counts.read(usage, "completion_tokens", "output_tokens");
        Long total = counts.read(usage, "total_tokens");
        if (prompt == null && completion == null && total == null) {
            return null;
        }
        Json input = inputDetails(usage);
        Json output = usage.get("completion_tokens_details").or(usage.get("output_tokens_details"));
        // A count in the details has the last word over one beside the totals.
        Long cached = counts.read(
                usage, "prompt_cache_hit_tokens", "cached_tokens", "num_cached_tokens", "cache_read_input_tokens");
        return new Usage(
                prompt,
                completion,
                total,
                MetadataBuilder.latest(cached, counts.read(input, "cached_tokens")),
                MetadataBuilder.latest(
                        counts.read(usage, "cache_creation_input_tokens"),
                        counts.read(input, "cache_write_tokens", "cache_creation_tokens")),
                MetadataBuilder.latest(counts.read(usage, "reasoning_tokens"), counts.read(output, "reasoning_tokens")));
    }

    /**
     * What the total has beyond prompt and completion is output, since xAI and Gemini leave reasoning out of the
     * completion. The exception is Mistral, which leaves audio out of the prompt.
     */
    private static Usage withTotalAccountedFor(Usage usage, long audio) {
        Long prompt = usage.promptTokens();
        Long completion = usage.completionTokens();
        long excess = orZero(usage.totalTokens()) - orZero(prompt) - orZero(completion);
        if (excess <= 0 || (prompt == null && completion == null)) {
            return usage;
        }
        if (prompt == null) {
            return with(usage, excess, completion);
        }
        boolean audioIsBeside = audio <= excess
                && (audio > prompt
                        || audio == excess - orZero(usage.reasoningTokens())
                        || (audio == excess && excess != orZero(usage.reasoningTokens())));
        long input = audioIsBeside ? audio : 0;
        return with(usage, prompt + input, orZero(completion) + excess - input);
    }

    /** A later report replaces an earlier one, except on a side that it leaves out or fills with 0. */
    private static Usage updated(@Nullable Usage earlier, Usage later) {
        if (earlier == null) {
            return later;
        }
        boolean keepsInput = orZero(later.promptTokens()) == 0 && orZero(earlier.promptTokens()) > 0;
        boolean keepsOutput = orZero(later.completionTokens()) == 0 && orZero(earlier.completionTokens()) > 0;
        Usage input = keepsInput ? earlier : later;
        Usage output = keepsOutput ? earlier : later;
        boolean sameInput = Objects.equals(input.promptTokens(), earlier.promptTokens());
        return new Usage(
                input.promptTokens(),
                output.completionTokens(),
                keepsInput || keepsOutput
                        ? Long.valueOf(orZero(input.promptTokens()) + orZero(output.completionTokens()))
                        : later.totalTokens(),
                sameInput ? MetadataBuilder.running(earlier.cachedTokens(), later.cachedTokens()) : later.cachedTokens(),
                sameInput
                        ? MetadataBuilder.running(earlier.cacheWriteTokens(), later.cacheWriteTokens())
                        : later.cacheWriteTokens(),
                output.reasoningTokens());
    }

    private static Usage with(Usage usage, @Nullable Long prompt, @Nullable Long completion) {
        return new Usage(
                prompt,
                completion,
                usage.totalTokens(),
                usage.cachedTokens(),
                usage.cacheWriteTokens(),
                usage.reasoningTokens());
    }

    private static Json inputDetails(Json usage) {
        return usage.get("prompt_tokens_details").or(usage.get("input_tokens_details"));
    }
}
