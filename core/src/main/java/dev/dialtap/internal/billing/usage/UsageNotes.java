package dev.dialtap.internal.billing.usage;

import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Facts that change a call's bill and are not a {@link Quantity}.
 *
 * @param toolInput the part of the input that the vendor's own tools fed to the model
 * @param compactionInput the part of the input that compaction steps read
 * @param unknown the usage members, tools and groundings that are neither priced nor known to be free, with their counts
 */
public record UsageNotes(Set<Sign> signs, Counts toolInput, long compactionInput, Map<String, BigDecimal> unknown) {
    public static final UsageNotes NONE = new UsageNotes(Set.of(), Counts.NONE, 0, Map.of());

    /** A fact that changes what a count costs. The entry has it in lower case. */
    public enum Sign {
        /** The search tool was OpenAI's preview, which has a fee of its own. */
        PREVIEW_SEARCH,
        /** Gemini searched the web and returned no source. */
        SEARCH_WITHOUT_SOURCE,
        /** Gemini had a tool whose results are billed as input, such as URL context. */
        BILLED_TOOL_INPUT,
        /** The counts are a batch's total, which does not show how large each request was or what it held. */
        BATCH_TOTAL,
        /** The response has Azure's {@code content_filters}, so its model may be just a deployment's name. */
        CONTENT_FILTERS
    }

    /** These notes, plus the signs and unknown names from the request's notes. */
    public UsageNotes and(UsageNotes request) {
        Set<Sign> allSigns = EnumSet.noneOf(Sign.class);
        allSigns.addAll(signs);
        allSigns.addAll(request.signs);
        Map<String, BigDecimal> allUnknown = new TreeMap<>(request.unknown);
        allUnknown.putAll(unknown);
        return new UsageNotes(allSigns, toolInput, compactionInput, allUnknown);
    }
}
