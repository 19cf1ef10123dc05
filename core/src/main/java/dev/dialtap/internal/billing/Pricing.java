package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.REQUEST;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.Billing.Source;
import dev.dialtap.internal.billing.Billing.Unpriced;
import dev.dialtap.internal.billing.Relayed.Kind;
import dev.dialtap.internal.billing.usage.Counts;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** Works out a call's own price and its breakdown. A price that may not be exact is flagged. */
public final class Pricing {
    private final PriceSettings settings;

    public Pricing(PriceSettings settings) {
        this.settings = settings;
    }

    /**
     * Decides whether the call relays its descendants' usage, and adds that verdict to the charges.
     *
     * @param parts the pieces in which the call's usage came; empty if it came whole
     */
    public Charges judge(PriceInput call, Charges charges, List<Counts> parts, Answers below) {
        return below.isEmpty() || !call.hasSpend(charges.usage())
                ? charges
                : Relay.judge(call, charges, parts, below, priceOf(call).relays());
    }

    /** Prices the charges' usage under the relay verdict that they carry. */
    public Charges price(PriceInput call, Charges charges) {
        Relayed relayed = requireNonNullElse(charges.relayed(), Relayed.OWN);
        if (relayed.kind() == Kind.OWN && !call.hasSpend(charges.usage())) {
            return charges;
        }
        if (charges.usage() == null && charges.partial() && call.activity() == PriceInput.Activity.STARTED_JOB) {
            // The job has not ended yet. A later line may bill it, so this line gets no price, not even a fee.
            return flagged(call, charges, Unpriced.NO_USAGE);
        }
        Price price = priceOf(call);
        Kind kind = Relay.asDeclared(relayed.kind(), price.relays());
        Charges kept = kind == Kind.SHARED ? charges.withUsage(null) : charges;
        Charges toPrice = price.ratesUsage() && relayed.unpricedBelow() != null
                ? kept.withUsage(kept.usageWithUnpricedBelow())
                : kept;
        Bill bill = switch (kind) {
            case OWN -> OwnPrice.ofModel(settings, call, toPrice, price);
            case CHILDREN -> feeOnTop(call, toPrice, price);
            case SHARED ->
                relayed.unpricedBelow() == null ? billedElsewhere(Source.SHARED) : feeOnTop(call, toPrice, price);
            case MAYBE_CHILDREN, MAYBE_SHARED -> unsure(call, toPrice, price, kind);
        };
        return bill.addTo(kept, call, settings.currency());
    }

    /** The answer of a call that has no final usage yet: an open outbound call, or one that started a background job. */
    public List<Answer> answerSoFar(PriceInput call) {
        Counts reported = switch (call.activity()) {
            case NONE, FETCHED -> null;
            case REFUSED, WORKED, STARTED_JOB -> call.response().usage();
        };
        // Only whether a price exists matters here, so a job that has no counts yet is priced with placeholders.
        Counts counts =
                reported == null && call.activity() == PriceInput.Activity.STARTED_JOB ? Counts.of(1, 1) : reported;
        return Answer.of(call, price(call, Charges.unpriced(counts)), reported);
    }

    /**
     * Whether the call must be priced again once its relay verdict is known. A call that is billed per character never
     * is, because its characters cannot be counted again.
     */
    public boolean dependsOnRelay(PriceInput call, Charges priced) {
        Price price = priceOf(call);
        return (priced.isFlagged() || price.relays() != null) && !price.isPerCharacter();
    }

    /** Flags a call that spent something and was never priced, such as a background job that could not be stored. */
    public Charges flaggedIfNeverPriced(PriceInput call, Charges charges) {
        return charges.billing() == null && call.hasSpend(charges.usage())
                ? flagged(call, charges, Unpriced.NO_USAGE)
                : charges;
    }

    /** The charges with no own price, flagged with the reason. */
    public Charges flagged(PriceInput call, Charges charges, Unpriced reason) {
        Bill bill = new Bill(null, null);
        bill.flag(reason, null);
        return bill.addTo(charges, call, settings.currency());
    }

    /**
     * Prices possibly relayed usage as if it were the call's own. It is flagged, unless treating it as relayed costs
     * the same.
     */
    private Bill unsure(PriceInput call, Charges charges, Price price, Kind kind) {
        Bill own = OwnPrice.ofModel(settings, call, charges, price);
        Bill fee = feeOnTop(call, charges, price);
        if (charges.usage() == null && own.total() == null) {
            Bill known = price.isFeeOnly() ? fee : own;
            known.flag(Unpriced.NO_USAGE, null);
            return known;
        }
        boolean sameTotal = Comparator.nullsFirst(BigDecimal::compareTo).compare(own.total(), fee.total()) == 0;
        if (kind == Kind.MAYBE_SHARED || !price.ratesUsage() || !sameTotal) {
            own.flag(Unpriced.MAYBE_RELAYED, null);
        }
        return own;
    }

    private Bill feeOnTop(PriceInput call, Charges charges, Price price) {
        if (price.ratesUsage()) {
            return OwnPrice.ofApplication(settings, call, charges, price);
        }
        if (!(price.rates().get(REQUEST) instanceof RateRule.Fixed fee)) {
            return billedElsewhere(Source.CHILDREN);
        }
        Bill bill = new Bill(price.discount(), null);
        bill.ratedBy(Source.SETTINGS);
        bill.add(REQUEST.kind(), 1, fee.rate(), true, null);
        return bill;
    }

    private static Bill billedElsewhere(Source source) {
        Bill bill = new Bill(null, null);
        bill.ratedBy(source);
        return bill;
    }

    private Price priceOf(PriceInput call) {
        return settings.priceOf(call.target().deployment(), call.target().time());
    }
}
