package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.MAPS_SEARCH;
import static dev.dialtap.internal.billing.usage.Quantity.WEB_SEARCH;
import static dev.dialtap.internal.billing.usage.Quantity.WEB_SEARCH_PREVIEW;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.Billing.Unpriced;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageNotes;
import dev.dialtap.internal.billing.usage.UsageNotes.Sign;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Corrects a call's counts where the vendor bills something other than what its response counts. */
final class VendorRules {
    private static final Pattern SEARCH_MODEL = Pattern.compile("gpt-.{1,64}-search-(preview|api)");
    private static final Pattern GEMINI = Pattern.compile("gemini-(?:live-)?(\\d{1,3})(?!\\d)");
    private static final int FIRST_GEMINI_BY_QUERY = 3;
    private static final String TOOL_INPUT = "tool_input";

    private final PriceInput call;
    private final UsageNotes notes;
    private final Price price;
    private final @Nullable Listing listing;
    private final String model;

    /** @param listing null if the catalogue does not know the model, whose own name then decides */
    VendorRules(PriceInput call, Price price, @Nullable Listing listing) {
        this.call = call;
        this.price = price;
        this.listing = listing;
        notes = call.response().terms().notes();
        model = listing != null ? listing.model().model() : requireNonNullElse(call.model(), "");
    }

    /** The counts to apply rates to, for the call's own work. A case that the vendor's rules do not settle is flagged. */
    Counts billable(Counts counts, PriceSettings settings, Bill bill) {
        if (isLongOnlyWithCompaction(counts)) {
            bill.flag(Unpriced.MISSING_TIER, "compaction");
        }
        // OpenAI's search models search on every call, for a fee, and report no count.
        if (counts.orZero(WEB_SEARCH) == 0 && (isSearchModel(model) || isSearchModel(call.model()))) {
            return counts.with(WEB_SEARCH, 1L);
        }
        if (counts.orZero(WEB_SEARCH) + counts.orZero(MAPS_SEARCH) == 0) {
            return counts;
        }
        if (notes.signs().contains(Sign.PREVIEW_SEARCH) && !hasOneSearchRate()) {
            return counts.with(WEB_SEARCH_PREVIEW, counts.get(WEB_SEARCH)).with(WEB_SEARCH, null);
        }
        Matcher gemini = GEMINI.matcher(model);
        if (gemini.find() && Integer.parseInt(gemini.group(1)) < FIRST_GEMINI_BY_QUERY) {
            return oncePerCall(counts);
        }
        return withoutGroundingInput(counts, settings, bill);
    }

    /**
     * Whether this names one of OpenAI's search models. A catalogue may list one under its base model, so check the
     * response's name too.
     */
    private static boolean isSearchModel(@Nullable String name) {
        return name != null
                && name.contains("-search-")
                && SEARCH_MODEL.matcher(name).find();
    }

    /**
     * Whether the deployment's own {@code webSearch} rate also covers OpenAI's preview tool, for lack of a rate for
     * that.
     */
    private boolean hasOneSearchRate() {
        return price.rates().containsKey(WEB_SEARCH) && !price.rates().containsKey(WEB_SEARCH_PREVIEW);
    }

    /** Before Gemini 3, a grounded call costs the same however many queries it took, and nothing if it found no source. */
    private Counts oncePerCall(Counts counts) {
        long searches = notes.signs().contains(Sign.SEARCH_WITHOUT_SOURCE) ? 0 : counts.orZero(WEB_SEARCH);
        return counts.with(WEB_SEARCH, Math.min(1, searches))
                .with(MAPS_SEARCH, Math.min(1, counts.orZero(MAPS_SEARCH)));
    }

    /**
     * Subtracts the input from Search and Maps, which is free from Gemini 3 on. All tools share one count, so a mix
     * with billed tools is flagged instead.
     */
    private Counts withoutGroundingInput(Counts counts, PriceSettings settings, Bill bill) {
        Counts free = notes.toolInput();
        if (free.orZero(INPUT) == 0) {
            return counts;
        }
        if (notes.signs().contains(Sign.BILLED_TOOL_INPUT) && !settings.isFree(TOOL_INPUT)) {
            bill.flag(Unpriced.UNKNOWN_USAGE, TOOL_INPUT);
            return counts;
        }
        Counts.Builder billed = counts.toBuilder();
        for (Quantity quantity : free.quantities()) {
            billed.put(quantity, Math.max(0, counts.orZero(quantity) - free.orZero(quantity)));
        }
        return billed.build();
    }

    /**
     * Whether the input reaches a long-context rate only when compaction steps are added. Anthropic does not say
     * whether its threshold applies to that sum.
     */
    private boolean isLongOnlyWithCompaction(Counts counts) {
        long compaction = notes.compactionInput();
        if (compaction == 0) {
            return false;
        }
        long all = counts.orZero(INPUT);
        long smaller = compaction >= all ? all : Math.min(compaction, all - compaction);
        Price.LongContext own = price.longContext();
        if (own != null) {
            return smaller <= own.tokens() && all > own.tokens();
        }
        Instant time = call.target().time();
        return listing != null
                && !listing.model()
                        .rates(time, List.of(), all)
                        .equals(listing.model().rates(time, List.of(), smaller));
    }
}
