package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.VIDEO_OUTPUT;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.catalog.Catalog;
import dev.dialtap.internal.billing.catalog.Doubt;
import dev.dialtap.internal.billing.catalog.ListedModel;
import dev.dialtap.internal.billing.catalog.ModelQuery;
import dev.dialtap.internal.billing.catalog.Modifier;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageNotes.Sign;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The catalogue's entry that matches a call's model, and how sure that match is.
 *
 * @param name the model name that was looked up
 * @param doubts why the listed price may not be this call's
 * @param region the call's Bedrock region as a modifier, if the listed base price is not that region's
 * @param regionGuessed whether Bedrock's regional price was assumed, though the lower global one may apply
 */
record Listing(
        ListedModel model,
        String name,
        String catalogDate,
        Set<Doubt> doubts,
        @Nullable Modifier region,
        boolean regionGuessed) {
    static final String BEDROCK = "aws";

    /** The catalogue lists OpenAI's Decisions API as a separate provider with this id. */
    private static final String DECISIONS = "openai-decisions";

    private static final String REGIONAL = "regional.";
    private static final String GLOBAL = "global.";
    private static final String GOVERNMENT = "us-gov";
    // The regions where the listed price holds for a Bedrock model that has no regional listing.
    private static final Set<String> HOME_REGIONS = Set.of("us", "us-east-1", "us-east-2", "us-west-2");
    private static final Pattern UNDATED_OPENAI_MODEL = Pattern.compile("(?i)(?!.*-20\\d\\d-)(gpt-(?!oss)|o\\d).*");
    private static final Pattern OWN_VERTEX_ENDPOINT =
            Pattern.compile("/endpoints/(?!openapi\\b)|\\.prediction\\.vertexai\\.goog");

    /**
     * Finds the model that did a call's own work, or a step's.
     *
     * @param url the upstream's, without a query
     */
    static @Nullable Listing find(
            Catalog catalog, PriceInput call, Price.CatalogName named, @Nullable String url, @Nullable ModelStep step) {
        String vendor = call.api().vendor();
        boolean pinned = named.model() != null;
        String name = step != null ? step.model() : pinned ? named.model() : call.model();
        if (name == null || (call.api().isLlm() && vendor == null && named.provider() == null)) {
            return null;
        }
        ListedModel found = catalog.find(new ModelQuery(named.provider(), url, vendor, name))
                .orElse(null);
        if (!pinned
                && call.api().name().equals("openai_decisions")
                && (found == null || found.provider().matches("openai|azure"))) {
            return ofDecisions(catalog, name, found != null && found.provider().equals("openai"));
        }
        if (found == null) {
            return null;
        }
        Set<Doubt> doubts = doubtsOf(found);
        if (pinned) {
            doubts.remove(Doubt.NAME);
        } else if (url != null
                && Regions.isVertex(url)
                && (found.isFree() || OWN_VERTEX_ENDPOINT.matcher(url).find())) {
            // Vertex bills a self-deployed model by the machine hour and has no free models, so the list price is
            // doubtful.
            doubts.add(Doubt.SELLER);
        } else if (step == null && isAzureDeploymentName(call, found, name)) {
            doubts.add(Doubt.NAME);
        }
        Listing listing = new Listing(found, name, catalog.day(), doubts, null, false);
        return found.provider().equals(BEDROCK) && !pinned
                ? listing.onBedrock(catalog, url, call.api().requestedModel())
                : listing;
    }

    /**
     * Whether the model's name is only the Azure deployment's name, echoed by the Responses API. The real name has a
     * date, and comes only in a header.
     */
    private static boolean isAzureDeploymentName(PriceInput call, ListedModel found, String name) {
        boolean fromAzure = found.provider().equals("azure")
                || call.response().terms().notes().signs().contains(Sign.CONTENT_FILTERS);
        return fromAzure
                && call.api().name().equals("openai_responses")
                && name.equalsIgnoreCase(call.api().requestedModel())
                && UNDATED_OPENAI_MODEL.matcher(name).matches();
    }

    private static @Nullable Listing ofDecisions(Catalog catalog, String name, boolean soldByOpenAi) {
        ListedModel found = catalog.find(new ModelQuery(DECISIONS, null, null, name))
                .filter(listed -> listed.provider().equals(DECISIONS))
                .orElse(null);
        if (found == null) {
            return null;
        }
        Set<Doubt> doubts = doubtsOf(found);
        if (!soldByOpenAi) {
            doubts.add(Doubt.SELLER);
        }
        return new Listing(found, name, catalog.day(), doubts, null, false);
    }

    String seller() {
        return isDecisions() ? "openai" : model.provider();
    }

    /**
     * Whether this is a price of OpenAI's Decisions API, which bills all input at one rate, cached or not, and no
     * output.
     */
    boolean isDecisions() {
        return model.provider().equals(DECISIONS);
    }

    /** Whether this is a doubtful match with a free model. Such a call is left unpriced, since 0 is no useful estimate. */
    boolean isDoubtedAndFree() {
        return !doubts.isEmpty() && model.isFree();
    }

    /**
     * Whether a quantity with no listed rate is known to cost the same as the quantity that contains it. Image and
     * video models have one output rate, Google lists a modality only if it costs more, and OpenAI's older models
     * charge nothing extra for cache writes. Any other missing rate is a gap in the catalogue.
     */
    boolean includesInWhole(Quantity quantity) {
        return isDecisions()
                || quantity == IMAGE_OUTPUT
                || quantity == VIDEO_OUTPUT
                || (quantity.isMedia() && model.provider().equals("google"))
                || (quantity == CACHE_WRITE && model.model().matches("(openai\\.)?(gpt-|o\\d).*"));
    }

    /**
     * Whether the listed fee is the model maker's and may be wrong: Azure bills the searches of OpenAI's models at
     * Bing's fee.
     */
    boolean hasMakersFee(Quantity quantity) {
        return (quantity == Quantity.WEB_SEARCH || quantity == Quantity.WEB_SEARCH_PREVIEW)
                && model.provider().equals("azure")
                && !model.model().startsWith("claude");
    }

    /** Picks Bedrock's global or regional price. Only Bedrock's model id tells which applies, and a response may give the maker's id. */
    private Listing onBedrock(Catalog catalog, @Nullable String url, @Nullable String asked) {
        String place = Regions.ofBedrock(url, asked, name);
        if (place != null && place.startsWith(GOVERNMENT)) {
            return listedAs(
                    requireNonNullElse(globalTwin(catalog), model),
                    new Modifier(Modifiers.ENDPOINT, GOVERNMENT),
                    false);
        }
        if (!model.model().startsWith(REGIONAL)) {
            return place == null
                            || HOME_REGIONS.contains(place)
                            || model.model().startsWith(place + ".")
                            || model.model().startsWith(GLOBAL)
                    ? this
                    : listedAs(model, new Modifier(Modifiers.ENDPOINT, place), false);
        }
        ListedModel global = globalTwin(catalog);
        if (global == null) {
            return this;
        }
        if (Objects.equals(place, "global")) {
            return listedAs(global, null, false);
        }
        String maker = model.model().substring(REGIONAL.length(), model.model().indexOf('.', REGIONAL.length()) + 1);
        // The regional price is sure if Bedrock's own model id was used, or a Mantle host, which takes no global
        // profile.
        boolean stated = (asked + " " + name).toLowerCase(Locale.ROOT).contains(maker)
                || (url != null && url.contains("bedrock-mantle."));
        return listedAs(model, null, !stated);
    }

    private @Nullable ListedModel globalTwin(Catalog catalog) {
        String id = GLOBAL + model.model().replace(REGIONAL, "");
        return catalog.find(new ModelQuery(BEDROCK, null, null, id))
                .filter(twin -> twin.model().equals(id))
                .orElse(null);
    }

    private Listing listedAs(ListedModel listed, @Nullable Modifier otherRegion, boolean guessed) {
        Set<Doubt> all = doubtsOf(listed);
        doubts.stream().filter(doubt -> doubt != Doubt.PRICE).forEach(all::add);
        return new Listing(listed, name, catalogDate, all, otherRegion, guessed);
    }

    private static Set<Doubt> doubtsOf(ListedModel model) {
        Set<Doubt> doubts = EnumSet.allOf(Doubt.class);
        doubts.removeIf(doubt -> !model.has(doubt));
        return doubts;
    }
}
