package dev.dialtap.internal.billing;

import dev.dialtap.internal.billing.usage.ModelStep;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects a call's billed items, and the reasons why its price may be incomplete. */
final class Bill {
    private static final int MAX_MISSING = 16;

    private final @Nullable BigDecimal ownDiscount;
    private final @Nullable BigDecimal sellersDiscount;
    private final List<Billing.Item> items = new ArrayList<>();
    private final Set<String> missing = new LinkedHashSet<>();
    private @Nullable BigDecimal discount;
    private Billing.@Nullable Source source;
    private Billing.@Nullable Unpriced unpriced;
    private @Nullable String catalogId;
    private @Nullable String catalogDate;
    private Billing.@Nullable Seller seller;

    /**
     * The deployment's discount applies to every item. If it has none, the seller's applies, except to the deployment's
     * own rates.
     */
    Bill(@Nullable BigDecimal ownDiscount, @Nullable BigDecimal sellersDiscount) {
        this.ownDiscount = ownDiscount;
        this.sellersDiscount = sellersDiscount;
        discount = ownDiscount;
    }

    void add(String kind, long quantity, BigDecimal rate, boolean isOwnRate, @Nullable ModelStep step) {
        if (source == null) {
            // Set the source, or total() would return null when this is the only item with a rate.
            source = isOwnRate ? Billing.Source.SETTINGS : Billing.Source.CATALOG;
        }
        BigDecimal off = ownDiscount != null || isOwnRate ? ownDiscount : sellersDiscount;
        discount = off == null ? discount : off;
        items.add(new Billing.Item(
                kind,
                quantity,
                off == null ? rate : rate.multiply(BigDecimal.ONE.subtract(off)),
                step == null ? null : step.kind(),
                step == null ? null : step.model()));
    }

    /** Notes where a rate came from. From then on the call has a price, even if that is 0. */
    void ratedBy(Billing.Source origin) {
        // VENDOR here means that the call's own counts were waived. That supplies no rate, so a billed step's source
        // replaces it.
        source = source == null || source == origin || source == Billing.Source.VENDOR
                ? origin
                : Billing.Source.SETTINGS_AND_CATALOG;
    }

    void soldBy(Billing.Seller known) {
        seller = known.provider() == null && known.region() == null ? null : known;
    }

    /** Notes that a catalogue was used. The first model to match is the one shown. */
    void listed(String id, String date) {
        if (catalogId == null) {
            catalogId = id;
            catalogDate = date;
        }
    }

    void flag(Billing.Unpriced reason, @Nullable String what) {
        if (unpriced == null || reason.compareTo(unpriced) < 0) {
            unpriced = reason;
        }
        if (what != null && missing.size() < MAX_MISSING) {
            missing.add(what);
        }
    }

    /** The sum of the items, without trailing zeros; null if nothing gave a price, or another entry bills the usage. */
    @Nullable
    BigDecimal total() {
        if (source == null || source == Billing.Source.CHILDREN || source == Billing.Source.SHARED) {
            return null;
        }
        BigDecimal total = BigDecimal.ZERO;
        for (Billing.Item item : items) {
            total = total.add(item.amount());
        }
        return Charges.tidy(total);
    }

    /** The charges with this bill's total as the call's own price. */
    Charges addTo(Charges charges, PriceInput call, String currency) {
        Billing.Basis basis = new Billing.Basis(
                source,
                catalogId,
                catalogDate,
                call.response().terms().statedCost(),
                seller,
                discount == null || discount.signum() == 0 ? null : discount);
        return charges.billed(
                total(), new Billing(currency, basis, List.copyOf(items), unpriced, List.copyOf(missing)));
    }
}
