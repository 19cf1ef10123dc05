package dev.dialtap.cli.reprice;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.PriceInputs;
import dev.dialtap.cli.report.Call;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.Price;
import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.billing.Pricing;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gives a logged call the price that other settings would have given it. Thread-safe. */
public final class Repricer {
    private final NewPrices prices;
    private final Pricing pricing;
    private final AtomicLong olderLines = new AtomicLong();

    public Repricer(NewPrices prices) {
        this.prices = prices;
        pricing = new Pricing(prices.settings());
    }

    public Call reprice(Entry entry) {
        if (!entry.hasBilling() && entry.billsAllSpend()) {
            return keep(entry);
        }
        Price price = prices.settings().priceOf(LoggedCall.orNull(entry.deployment()), entry.time());
        Call repriced =
                prices.listsAll() || setsMoreThanDiscount(price) ? priceAnew(entry, price) : discount(entry, price);
        if (entry.terms().inputs() == null && !repriced.priced().equals(entry)) {
            olderLines.incrementAndGet();
        }
        return repriced;
    }

    /** Notes on how far the report's figures can be trusted. */
    public List<String> caveats() {
        return olderLines.get() == 0
                ? List.of()
                : List.of(
                        "Repriced lines of DIAL or of a release before 2.0.0: " + olderLines.get()
                                + ". Their new cost is unsure, since they do not have their discount, speed, region or the counts that had no rate.");
    }

    private static boolean setsMoreThanDiscount(Price price) {
        return !price.rates().isEmpty()
                || !price.multipliers().isEmpty()
                || price.longContext() != null
                || price.catalog().provider() != null
                || price.relays() != null;
    }

    /**
     * Changes only the discount and keeps the logged rates. If the line does not reveal them, the call is priced anew.
     */
    private Call discount(Entry entry, Price price) {
        BigDecimal discount = newDiscount(entry, price);
        if (discount == null) {
            return keep(entry);
        }
        Entry discounted = Discounts.replace(entry, discount);
        return discounted == null ? priceAnew(entry, price) : new Call(entry, discounted, false);
    }

    /**
     * The discount to apply; null if the settings name neither the deployment nor its seller. A seller's discount
     * applies only to catalogue prices and to costs that the vendor stated.
     */
    private @Nullable BigDecimal newDiscount(Entry entry, Price price) {
        Billing.Source source = entry.billing().source();
        boolean listed = source == Billing.Source.CATALOG || source == Billing.Source.VENDOR;
        BigDecimal ofSeller = listed ? prices.settings().discounts().get(entry.seller()) : null;
        if (price.discount() == null && ofSeller != null) {
            return ofSeller;
        }
        return !entry.deployment().isEmpty()
                        && prices.settings()
                                .prices()
                                .find(entry.deployment(), entry.time())
                                .isPresent()
                ? requireNonNullElse(price.discount(), BigDecimal.ZERO)
                : null;
    }

    private Call priceAnew(Entry entry, Price price) {
        PriceInputs inputs = entry.terms().inputs();
        Charges charges = inputs == null ? OlderLine.price(entry, pricing) : priceByInputs(entry, inputs, price);
        Billing billing = charges == null ? null : charges.billing();
        // If repricing gives no price, the logged one is kept, unless a setting now says that the call relays.
        if (charges == null
                || billing == null
                || (charges.ownPrice() == null && (billing.unpriced() != null || price.relays() == null))) {
            return keep(entry);
        }
        return new Call(entry, entry.withPrice(charges.ownPrice(), billing), false);
    }

    private @Nullable Charges priceByInputs(Entry entry, PriceInputs inputs, Price price) {
        if (entry.isStandIn() && inputs.counts() == null && entry.price() == null) {
            // A later line may still bill the call, so this one gets no price, not even a fee.
            return null;
        }
        Charges reported = LoggedCall.charges(entry, inputs, price);
        PriceInput call = LoggedCall.input(entry, inputs, reported);
        Charges charges = pricing.price(call, reported);
        // Force the logged provider only if pricing does not find it by itself, since it may have been a guess from the
        // model's name.
        String logged = entry.terms().provider();
        Billing.Seller found =
                charges.billing() == null ? null : charges.billing().seller();
        return logged.isEmpty() || (found != null && logged.equals(found.provider()))
                ? charges
                : pricing.price(call.soldBy(logged), reported);
    }

    private static Call keep(Entry entry) {
        return new Call(entry, entry, entry.price() != null || entry.isUnpriced());
    }
}
