package dev.dialtap.internal.pricing;

import static dev.dialtap.internal.usage.Quantity.IMAGE_OUTPUT;
import static dev.dialtap.internal.usage.Quantity.VIDEO_OUTPUT;
import static dev.dialtap.internal.usage.Quantity.WEB_SEARCH;

import dev.dialtap.internal.catalog.Catalog;
import dev.dialtap.internal.catalog.ListedModel;
import dev.dialtap.internal.catalog.ModelQuery;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.settings.Price;
import dev.dialtap.internal.usage.Counts;
import dev.dialtap.internal.usage.ModelStep;
import dev.dialtap.internal.usage.Quantity;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A model's place in one version of the catalogue, with the rules of its vendor that no catalogue can state.
 *
 * @param regionGuessed whether it has Bedrock's regional price, though the lower global one may apply
 */
record Listing(ListedModel model, String catalogDate, boolean regionGuessed) {
    private static final String REGIONAL = "regional.";
    private static final String GLOBAL = "global.";
    private static final Pattern SEARCH_MODEL = Pattern.compile("gpt-.*-search-(preview|api)");

    /**
     * Finds the model that did a call's own work, or a step's.
     *
     * @param url the upstream's, without a query
     */
    static @Nullable Listing find(
            Catalog catalog, CallRecord call, Price price, @Nullable String url, @Nullable ModelStep step) {
        LlmCall llm = call.llm();
        if (llm != null && llm.vendor() == null && price.catalogProvider() == null) {
            return null;
        }
        String vendor = llm == null ? null : llm.vendor();
        String name = step != null ? step.model() : price.catalogModel() != null ? price.catalogModel() : modelOf(call);
        ListedModel found = name == null
                ? null
                : catalog.find(new ModelQuery(price.catalogProvider(), url, vendor, name))
                        .orElse(null);
        String asked = llm == null ? null : llm.request().model();
        if (found == null || name == null) {
            return null;
        }
        boolean pinned = step == null && price.catalogModel() != null;
        return found.provider().equals("aws") && found.model().startsWith(REGIONAL) && !pinned
                ? onBedrock(catalog, found, name, asked)
                : new Listing(found, catalog.day(), false);
    }

    /** Only Bedrock's own id says whether the global or the regional price applies, and an answer may have the maker's. */
    private static Listing onBedrock(Catalog catalog, ListedModel regional, String answered, @Nullable String asked) {
        String id = regional.model().substring(REGIONAL.length());
        String maker = id.substring(0, id.indexOf('.') + 1);
        ListedModel global = catalog.find(new ModelQuery(regional.provider(), null, null, GLOBAL + id))
                .filter(twin -> twin.model().equals(GLOBAL + id))
                .orElse(null);
        if (global == null) {
            return new Listing(regional, catalog.day(), false);
        }
        String request = asked == null ? "" : asked.toLowerCase(Locale.ROOT);
        if (request.contains(GLOBAL + maker)) {
            return new Listing(global, catalog.day(), false);
        }
        boolean stated =
                request.contains(maker) || answered.toLowerCase(Locale.ROOT).contains(maker);
        return new Listing(regional, catalog.day(), !stated);
    }

    /** The model that answered. Only if the answer names none, the one that was asked for. */
    static @Nullable String modelOf(CallRecord call) {
        LlmCall llm = call.llm();
        if (call.answer().model() != null) {
            return call.answer().model();
        }
        return llm != null && llm.request().model() != null ? llm.request().model() : call.deployment();
    }

    Counts billable(Counts counts) {
        // OpenAI's search models search on every call, for a fee, and report no count.
        if (counts.orZero(WEB_SEARCH) == 0
                && model.model().contains("-search-")
                && SEARCH_MODEL.matcher(model.model()).find()) {
            return counts.with(WEB_SEARCH, 1L);
        }
        // Before Gemini 3, a grounded call costs the same however many queries it took.
        boolean perCall = counts.orZero(WEB_SEARCH) > 1 && model.model().matches("gemini-(live-)?[12]\\..*");
        return perCall ? counts.with(WEB_SEARCH, 1L) : counts;
    }

    /**
     * Whether the lack of a rate means that the quantity costs what its whole does. A model that only draws has one
     * output rate, and Google lists a modality only where it is dearer. Elsewhere the catalogue has a gap.
     */
    boolean includesInWhole(Quantity quantity) {
        return quantity == IMAGE_OUTPUT
                || quantity == VIDEO_OUTPUT
                || (quantity.isMedia() && model.provider().equals("google"));
    }
}
