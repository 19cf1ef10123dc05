package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_SECOND;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE_12H;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE_1H;
import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.REASONING;
import static dev.dialtap.internal.billing.usage.Quantity.SEARCH_UNIT;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;
import static dev.dialtap.internal.billing.usage.Quantity.VIDEO_INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.WEB_SEARCH;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.protocol.BillingBuilder;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.StatedCost;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the {@code usage} of OpenAI's APIs, including the other names that compatible servers give its counts. */
final class OpenAiUsage {
    private static final String[] CACHE_READS = {
        "prompt_cache_hit_tokens", "cached_tokens", "num_cached_tokens", "cache_read_input_tokens"
    };
    private static final String[] CACHE_WRITES = {
        "cache_write_tokens", "cache_creation_tokens", "cache_creation_input_tokens"
    };

    private static final UsageMembers LIFETIMES =
            UsageMembers.of("ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens");
    private static final UsageMembers DETAILS = UsageMembers.of(CACHE_WRITES)
            .and("{cached,reasoning,audio,image,video}_tokens", "web_search_requests")
            .and(UsageMembers.of("text_tokens", "audio_tokens", "image_tokens"), "cached_tokens_details")
            .and(UsageMembers.of("ttl_30m_tokens", "ttl_12h_tokens"), "cache_write_tokens_details")
            .and(LIFETIMES, "cache_creation", "cache_creation_token_details")
            // These are billed within the input or output.
            .and("text_tokens", "accepted_prediction_tokens", "rejected_prediction_tokens");

    static final UsageMembers MEMBERS = StatedCost.MEMBERS
            .and("{prompt,completion,total,input,output,reasoning}_tokens")
            .and(CACHE_READS)
            .and("cache_creation_input_tokens")
            .and("prompt_audio_seconds", "seconds", "search_units", "service_tier")
            .and(DETAILS, "{prompt,completion,input,output}_tokens_details", "input_token_details")
            .and(LIFETIMES, "cache_creation")
            .and(
                    UsageMembers.of("web_search_requests", "web_fetch_requests", "tool_calls_requested"),
                    "server_tool_use",
                    "server_tool_use_details")
            // These only repeat or break down the counts above.
            .and("prompt_cache_miss_tokens", "text_tokens", "context_details", "request_count")
            // Groq's and Azure's timings.
            .and("queue_time", "prompt_time", "completion_time", "total_time", "latency_checkpoint");

    static final JsonSelector SELECTOR = MEMBERS.selector();

    private OpenAiUsage() {}

    /** Whether the usage has an input, output or total count. */
    static boolean isReport(Json usage) {
        return !usage.isBlank() && parse(usage, new CountReader()) != null;
    }

    /** Takes the usage of a model that generates output. */
    static void read(Json usage, MetadataBuilder metadata) {
        Counts reported = usage.isBlank() ? null : parse(usage, metadata.counts());
        if (reported != null) {
            boolean usable = metadata.counts().faults().isEmpty();

            metadata.usage(updated(metadata.usage(), usable ? withTotalAccountedFor(reported) : reported));
            metadata.billing().serviceTier(usage.get("service_tier").text());
        }
        readRest(usage, metadata);
    }

    /** Takes the usage of a model that has only input, which some servers report as the total alone. */
    static void readInputOnly(Json usage, MetadataBuilder metadata) {
        Counts reported = parse(usage, metadata.counts());
        if (reported != null) {
            long rest = reported.orZero(TOTAL) - reported.orZero(OUTPUT);
            metadata.usage(
                    reported.has(TOTAL) && rest >= reported.orZero(INPUT) ? reported.with(INPUT, rest) : reported);
        }
        readRest(usage, metadata);
    }

    /**
     * Reads the stated cost and unknown members. A usage without tokens, as of a transcription or an image, may have
     * them.
     */
    private static void readRest(Json usage, MetadataBuilder metadata) {
        if (!usage.isBlank()) {
            metadata.billing().statedCost(StatedCost.read(usage));
            MEMBERS.noteUnknown(usage, "", metadata.notes());
        }
    }

    /** Null without an input, output or total count. */
    static @Nullable Counts parse(Json usage, CountReader counts) {
        Json input = inputDetails(usage);
        Json output = usage.first("completion_tokens_details", "output_tokens_details");
        Json lifetimes =
                input.first("cache_creation_token_details", "cache_creation").or(usage.get("cache_creation"));
        Json tools = usage.first("server_tool_use", "server_tool_use_details");
        // A count in the details overrides the same count at the usage's top level.
        Long cacheRead = MetadataBuilder.latest(counts.read(usage, CACHE_READS), counts.read(input, "cached_tokens"));
        Long cacheWrite = MetadataBuilder.latest(
                counts.read(usage, "cache_creation_input_tokens"), counts.read(input, CACHE_WRITES));
        Long reasoning =
                MetadataBuilder.latest(counts.read(usage, "reasoning_tokens"), counts.read(output, "reasoning_tokens"));
        Long searches = MetadataBuilder.latest(
                counts.read(input, "web_search_requests"), counts.read(tools, "web_search_requests"));
        Counts reported = Counts.builder()
                .put(INPUT, counts.read(usage, "prompt_tokens", "input_tokens"))
                .put(OUTPUT, counts.read(usage, "completion_tokens", "output_tokens"))
                .put(TOTAL, counts.read(usage, "total_tokens"))
                .put(CACHE_READ, cacheRead)
                .put(CACHE_WRITE, cacheWrite)
                .put(REASONING, reasoning)
                .put(CACHE_WRITE_1H, counts.read(lifetimes, "ephemeral_1h_input_tokens"))
                .put(CACHE_WRITE_12H, counts.read(input.get("cache_write_tokens_details"), "ttl_12h_tokens"))
                .put(AUDIO_INPUT, counts.read(input, "audio_tokens"))
                .put(IMAGE_INPUT, counts.read(input, "image_tokens"))
                .put(VIDEO_INPUT, counts.read(input, "video_tokens"))
                .put(AUDIO_CACHE_READ, counts.read(input.get("cached_tokens_details"), "audio_tokens"))
                .put(IMAGE_CACHE_READ, counts.read(input.get("cached_tokens_details"), "image_tokens"))
                .put(AUDIO_OUTPUT, counts.read(output, "audio_tokens"))
                .put(IMAGE_OUTPUT, counts.read(output, "image_tokens"))
                .put(WEB_SEARCH, searches)
                .put(SEARCH_UNIT, counts.read(usage, "search_units"))
                .put(AUDIO_SECOND, seconds(usage.first("prompt_audio_seconds", "seconds")))
                .build();
        return reported.has(INPUT) || reported.has(OUTPUT) || reported.has(TOTAL) ? reported : null;
    }

    /**
     * Assigns the tokens by which the total exceeds input plus output. They normally go to the output, because xAI and
     * Gemini leave reasoning out of it. They go to the input if that is missing, or if they are audio, which Mistral
     * leaves out of it.
     */
    private static Counts withTotalAccountedFor(Counts usage) {
        long audio = usage.orZero(AUDIO_INPUT);
        long prompt = usage.orZero(INPUT);
        long reasoning = usage.orZero(REASONING);
        long excess = usage.orZero(TOTAL) - prompt - usage.orZero(OUTPUT);
        if (excess <= 0 || (!usage.has(INPUT) && !usage.has(OUTPUT))) {
            return usage;
        }
        if (!usage.has(INPUT)) {
            return usage.with(INPUT, excess);
        }
        boolean audioIsBeside = audio <= excess
                && (audio > prompt || audio == excess - reasoning || (audio == excess && excess != reasoning));
        long input = audioIsBeside ? audio : 0;
        return usage.with(INPUT, prompt + input).with(OUTPUT, usage.orZero(OUTPUT) + excess - input);
    }

    /**
     * Merges a later report over an earlier one. An input or output count that is missing or 0 keeps its earlier value.
     */
    private static Counts updated(@Nullable Counts earlier, Counts later) {
        if (earlier == null) {
            return later;
        }
        Counts.Builder merged = later.toBuilder();
        boolean sideKept = false;
        for (Quantity side : List.of(INPUT, OUTPUT)) {
            boolean kept = later.orZero(side) == 0 && earlier.orZero(side) > 0;
            sideKept |= kept;
            if (kept || later.orZero(side) == earlier.orZero(side)) {
                earlier.known().forEach((quantity, count) -> {
                    if ((quantity == side || quantity.isPartOf(side)) && count > 0 && later.orZero(quantity) == 0) {
                        merged.put(quantity, count);
                    }
                });
            }
        }
        earlier.known().forEach((quantity, count) -> {
            if (!quantity.isTokens() && later.orZero(quantity) == 0) {
                merged.put(quantity, count);
            }
        });
        Counts counts = merged.build();
        return sideKept ? counts.with(TOTAL, counts.orZero(INPUT) + counts.orZero(OUTPUT)) : counts;
    }

    private static Json inputDetails(Json usage) {
        return usage.first("prompt_tokens_details", "input_tokens_details", "input_token_details");
    }

    /** The duration in whole seconds, rounded up. */
    static @Nullable Long seconds(Json duration) {
        BigDecimal seconds = duration.number();
        return seconds != null && BillingBuilder.isCost(seconds)
                ? Long.valueOf(Math.min(
                        Counts.MAX, seconds.setScale(0, RoundingMode.CEILING).longValue()))
                : null;
    }
}
