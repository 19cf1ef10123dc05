package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.REASONING;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;
import static dev.dialtap.internal.billing.usage.Quantity.VIDEO_CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.VIDEO_INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.VIDEO_OUTPUT;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.StatedCost;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads usage in one of Google's APIs, given the names of its counts. Google's prompt count excludes tool use, and its
 * answer count excludes thoughts, so both are added.
 */
record GoogleUsage(Side prompt, Side toolUse, Side cached, Side answer, Scalars names) {
    static final GoogleUsage GENERATE_CONTENT = new GoogleUsage(
            new Side("promptTokenCount", "promptTokensDetails"),
            new Side("toolUsePromptTokenCount", "toolUsePromptTokensDetails"),
            new Side("cachedContentTokenCount", "cacheTokensDetails"),
            new Side("candidatesTokenCount", "candidatesTokensDetails"),
            new Scalars("thoughtsTokenCount", "totalTokenCount", "tokenCount"));
    static final GoogleUsage INTERACTIONS = new GoogleUsage(
            new Side("total_input_tokens", "input_tokens_by_modality"),
            new Side("total_tool_use_tokens", "tool_use_tokens_by_modality"),
            new Side("total_cached_tokens", "cached_tokens_by_modality"),
            new Side("total_output_tokens", "output_tokens_by_modality"),
            new Scalars("total_thought_tokens", "total_tokens", "tokens"));

    /** The member names of one count and of its breakdown by modality. */
    record Side(String count, String details) {}

    /** The member names of the counts that have no breakdown, and of the count inside each element of a breakdown. */
    record Scalars(String thoughts, String total, String modalityCount) {}

    UsageMembers members() {
        return StatedCost.MEMBERS
                .and(prompt.count, toolUse.count, cached.count, answer.count, names.thoughts, names.total)
                .and(detailsMembers(), prompt.details, toolUse.details, cached.details, answer.details);
    }

    UsageMembers detailsMembers() {
        return UsageMembers.of("modality", names.modalityCount);
    }

    /**
     * Takes a report that has an input, output or total count. It replaces the previous report even if its counts are
     * lower.
     */
    void read(Json usage, MetadataBuilder metadata) {
        CountReader counts = metadata.counts();
        Counts reported = parse(usage, counts);
        if (reported != null) {
            metadata.usage(reported);
            long fromTools = requireNonNullElse(counts.read(usage, toolUse.count), 0L);
            metadata.notes()
                    .toolInput(
                            fromTools == 0
                                    ? Counts.NONE
                                    : inputMedia(usage.get(toolUse.details), counts)
                                            .with(INPUT, fromTools));
        }
    }

    /** Null without an input, output or total count. */
    @Nullable
    Counts parse(Json usage, CountReader counts) {
        Long asked = counts.read(usage, prompt.count);
        Long reasoning = counts.read(usage, names.thoughts);
        Long input = Counts.sum(asked, counts.read(usage, toolUse.count));
        Long output = Counts.sum(counts.read(usage, answer.count), reasoning);
        Long stated = counts.read(usage, names.total);
        if (input == null && output == null && stated == null) {
            return null;
        }
        // A missing input or output count is derived from the total.
        if (stated != null && counts.faults().isEmpty()) {
            if (asked == null && output != null && stated >= output) {
                input = stated - output;
            } else if (output == null && asked != null && input != null && stated >= input) {
                output = stated - input;
            }
        }
        return Counts.builder()
                .put(INPUT, input)
                .put(OUTPUT, output)
                .put(REASONING, reasoning)
                .put(CACHE_READ, counts.read(usage, cached.count))
                .build()
                .plus(inputMedia(usage.get(prompt.details), counts))
                .plus(inputMedia(usage.get(toolUse.details), counts))
                .plus(media(usage.get(cached.details), counts, AUDIO_CACHE_READ, IMAGE_CACHE_READ, VIDEO_CACHE_READ))
                .plus(media(usage.get(answer.details), counts, AUDIO_OUTPUT, IMAGE_OUTPUT, VIDEO_OUTPUT))
                .with(TOTAL, stated);
    }

    Counts inputMedia(Json details, CountReader counts) {
        return media(details, counts, AUDIO_INPUT, IMAGE_INPUT, VIDEO_INPUT);
    }

    private Counts media(Json details, CountReader counts, Quantity audio, Quantity image, Quantity video) {
        Counts media = Counts.NONE;
        for (Json detail : details.elements()) {
            String modality = requireNonNullElse(ProtoEnum.MODALITY.name(detail.get("modality")), "");
            Quantity quantity = switch (modality.toUpperCase(Locale.ROOT)) {
                case "AUDIO" -> audio;
                // A document's pages are billed as images.
                case "IMAGE", "DOCUMENT" -> image;
                case "VIDEO" -> video;
                default -> null;
            };
            if (quantity != null) {
                media = media.with(quantity, Counts.sum(media.get(quantity), counts.read(detail, names.modalityCount)));
            }
        }
        return media;
    }
}
