package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.REQUEST;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.Billing.Source;
import dev.dialtap.internal.billing.Billing.Unpriced;
import dev.dialtap.internal.billing.catalog.Catalog;
import dev.dialtap.internal.billing.catalog.CatalogSource;
import dev.dialtap.internal.billing.catalog.Doubt;
import dev.dialtap.internal.billing.catalog.Endpoint;
import dev.dialtap.internal.billing.catalog.ModelQuery;
import dev.dialtap.internal.billing.catalog.Modifier;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prices a call's usage as not relayed: by the deployment's rates, the vendor's stated cost or the catalogue. */
final class OwnPrice {
    // Sellers whose stated cost is what they bill. Other sellers may just forward the model maker's figure.
    private static final Set<String> STATE_THEIR_COST = Set.of("openrouter", "x-ai", "perplexity");
    private static final String AZURE_ROUTER = "model-router";

    private final PriceSettings settings;
    private final PriceInput call;
    private final Charges charges;
    private final Price price;
    private final @Nullable Catalog catalog;
    private final @Nullable String url;

    /** The provider that a setting or the model's id names; null lets the URL decide. */
    private final @Nullable String namedSeller;

    private final @Nullable String knownSeller;
    private final @Nullable Listing listing;
    private final Bill bill;

    private OwnPrice(PriceSettings settings, PriceInput call, Charges charges, Price price, @Nullable Catalog catalog) {
        this.settings = settings;
        this.call = call;
        this.charges = charges;
        this.price = price;
        this.catalog = catalog;
        Endpoint endpoint = Endpoint.of(call.target().upstreamUri(), catalog);
        url = endpoint.url();
        namedSeller = catalog == null ? null : namedSeller(catalog, endpoint);
        knownSeller = catalog == null || namedSeller == null
                ? endpoint.provider()
                : catalog.providerNamed(namedSeller).orElse(null);
        listing = catalog == null
                ? null
                : Listing.find(
                        catalog,
                        call,
                        new Price.CatalogName(namedSeller, price.catalog().model()),
                        url,
                        null);
        // At an unknown host, assume that a closed model's maker is the seller, unless a stated cost points to a
        // router.
        String provider = knownSeller == null
                        && listing != null
                        && !listing.doubts().contains(Doubt.SELLER)
                        && statedCost() == null
                ? listing.seller()
                : knownSeller;
        bill = new Bill(
                price.discount(), provider == null ? null : settings.discounts().get(provider));
        bill.soldBy(new Billing.Seller(provider, region(provider)));
    }

    /** The bill for a model's work. */
    static Bill ofModel(PriceSettings settings, PriceInput call, Charges charges, Price price) {
        CatalogSource source = settings.catalog();
        OwnPrice own = new OwnPrice(settings, call, charges, price, source == null ? null : source.current());
        BigDecimal stated = own.statedCost();
        if (call.api().name().equals(PriceInput.Api.UNKNOWN)) {
            own.bill.flag(Unpriced.UNKNOWN_API, null);
        } else if (stated != null) {
            own.addStatedCost(stated);
        } else {
            own.addUsage(true);
            own.addSteps();
        }
        return own.bill;
    }

    /**
     * The fee of an application that relays usage. Only its own rates apply, since the list price is billed to its
     * children.
     */
    static Bill ofApplication(PriceSettings settings, PriceInput call, Charges charges, Price price) {
        OwnPrice own = new OwnPrice(settings, call, charges, price, null);
        own.addUsage(false);
        return own.bill;
    }

    private @Nullable String namedSeller(Catalog listed, Endpoint endpoint) {
        String named = price.catalog().provider() != null
                ? price.catalog().provider()
                : call.target().seller();
        String requested = call.api().requestedModel();
        // A Bedrock inference profile id shows that Bedrock is the seller, even behind a proxy.
        boolean bedrockBehindProxy = named == null
                && endpoint.provider() == null
                && requested != null
                && Regions.ofBedrock(null, requested, null) != null
                && listed.find(new ModelQuery(Listing.BEDROCK, null, null, requested))
                        .isPresent();
        return bedrockBehindProxy ? Listing.BEDROCK : named;
    }

    /**
     * The cost that the response states, or null if it is not to be billed. An unknown host's cost of 0 is ignored,
     * since a reseller may bill later.
     */
    private @Nullable BigDecimal statedCost() {
        BigDecimal stated = call.response().terms().statedCost();
        if (stated == null
                || !call.isFromResponse(charges.usage())
                || price.ratesUsage()
                || !settings.currency().equals(PriceSettings.USD)) {
            return null;
        }
        return (knownSeller == null ? stated.signum() > 0 : STATE_THEIR_COST.contains(knownSeller)) ? stated : null;
    }

    private void addStatedCost(BigDecimal stated) {
        bill.ratedBy(Source.VENDOR);
        bill.add("stated_cost", 1, stated, false, null);
        if (catalog != null && knownSeller == null) {
            bill.flag(Unpriced.UNKNOWN_SELLER, null);
        }
        if (price.rates().get(REQUEST) instanceof RateRule.Fixed fee) {
            bill.add(REQUEST.kind(), 1, fee.rate(), true, null);
        }
    }

    private void addUsage(boolean isModel) {
        Counts counts = requireNonNullElse(charges.usage(), Counts.NONE);
        if (price.isPerCharacter() && !counts.has(INPUT_CHARACTER)) {
            counts = call.characters().get();
        }
        UsageCheck.flagGaps(call, charges, counts, bill);
        if (isModel) {
            UsageCheck.flagUnknown(call, settings, bill);
        }
        if (call.response().terms().waived() && call.isFromResponse(charges.usage())) {
            bill.ratedBy(Source.VENDOR);
        } else if (UsageCheck.isBillable(counts)) {
            // A vendor's billing rules do not apply to an application's own fee.
            Counts billed = isModel ? new VendorRules(call, price, listing).billable(counts, settings, bill) : counts;
            addWork(price, listing, billed, null);
            addRouterFee(counts);
        }
    }

    private void addSteps() {
        for (ModelStep step : call.response().terms().steps()) {
            if (UsageCheck.isBillable(step.counts())) {
                Listing found = catalog == null
                        ? null
                        : Listing.find(catalog, call, new Price.CatalogName(namedSeller, null), url, step);
                addWork(priceOfStep(step), found, step.counts(), step);
            } else {
                bill.flag(Unpriced.NO_USAGE, step.kind());
            }
        }
    }

    private void addWork(Price rates, @Nullable Listing found, Counts counts, @Nullable ModelStep step) {
        Listing listed = found == null || found.isDoubtedAndFree() ? null : found;
        if (listed == null && rates.rates().isEmpty()) {
            bill.flag(
                    catalog == null
                            ? Unpriced.MISSING_RATE
                            : found == null ? Unpriced.UNKNOWN_MODEL : Unpriced.UNKNOWN_SELLER,
                    step == null ? call.model() : requireNonNullElse(step.model(), step.kind()));
            return;
        }
        List<Modifier> modifiers = Modifiers.of(call.response().terms(), url);
        if (listed != null && listed.region() != null) {
            modifiers.add(listed.region());
        }
        if (step != null && !step.kind().equals(ModelStep.ATTEMPT)) {
            // A tool's model is billed at standard speed, and the image tool at the standard tier, whatever the call's
            // are.
            modifiers.removeIf(modifier -> modifier.name().equals(Modifiers.SPEED)
                    || (step.kind().equals(ModelStep.IMAGE_TOOL)
                            && modifier.name().equals(Modifiers.TIER)));
        }
        new RateCard(new Work(counts, step, modifiers, call), rates, listed).addTo(bill);
    }

    /** Adds the fee of Azure's model router, which bills the input again on top of the chosen model's price. */
    private void addRouterFee(Counts counts) {
        boolean routed = AZURE_ROUTER.equalsIgnoreCase(call.target().deployment())
                || AZURE_ROUTER.equalsIgnoreCase(call.api().requestedModel());
        if (!routed
                || catalog == null
                || listing == null
                || price.ratesUsage()
                || listing.model().model().equals(AZURE_ROUTER)) {
            return;
        }
        catalog.find(new ModelQuery("azure", null, null, AZURE_ROUTER))
                .map(router ->
                        router.rates(call.target().time(), List.of(), 0).rates().get(INPUT.catalogKey()))
                .ifPresentOrElse(
                        rate -> bill.add("router_input", counts.orZero(INPUT), rate, false, null),
                        () -> bill.flag(Unpriced.MISSING_RATE, AZURE_ROUTER));
    }

    /**
     * A step's price: the rates set under its model's name, with the call's discount. The model's multipliers override
     * the call's.
     */
    private Price priceOfStep(ModelStep step) {
        Price ofModel = settings.priceOf(step.model(), call.target().time());
        Map<String, BigDecimal> multipliers = new HashMap<>(price.multipliers());
        multipliers.putAll(ofModel.multipliers());
        return new Price(
                ofModel.rates(), multipliers, ofModel.longContext(), price.discount(), Price.CatalogName.NONE, null);
    }

    private @Nullable String region(@Nullable String provider) {
        if (Listing.BEDROCK.equals(provider)) {
            return Regions.ofBedrock(
                    url, call.api().requestedModel(), call.response().model());
        }
        return Regions.isVertex(url) ? Regions.ofVertex(url) : Regions.ofVendorHost(url);
    }
}
