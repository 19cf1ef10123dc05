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
import org.jspecify.annotations.Nullable;

/** A model's place in one version of the catalogue, with the rules of its vendor that no catalogue can state. */
record Listing(ListedModel model, String catalogDate) {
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
        if (found != null
                && found.provider().equals("aws")
                && step == null
                && price.catalogModel() == null
                && asked != null) {
            // Only the id that was asked for says whether Bedrock's global or regional price applies.
            found = catalog.find(new ModelQuery(found.provider(), null, null, asked))
                    .orElse(found);
        }
        return found == null ? null : new Listing(found, catalog.day());
    }

    /** The model that answered. Only if the answer names none, the one that was asked for. */
    static @Nullable String modelOf(CallRecord call) {
        LlmCall llm = call.llm();
        if (call.answer().model() != null) {
            return call.answer().model();
        }
        return llm != null && llm.request().model() != null ? llm.request().model() : call.deployment();
    }

    /** Before Gemini 3, a grounded call costs the same however many queries it took. */
    Counts billable(Counts counts) {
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
