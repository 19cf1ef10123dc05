package dev.dialtap.cli.reprice;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Replaces the discount in a logged price: takes the old one out of the price and each rate, then applies the new one. */
final class Discounts {
    private Discounts() {}

    /** The entry with the new discount. Null if it has no price, or had a discount of 100%, which hides its rates. */
    static @Nullable Entry replace(Entry entry, BigDecimal discount) {
        Billing logged = entry.billing();
        BigDecimal price = entry.price();
        BigDecimal paid = BigDecimal.ONE.subtract(requireNonNullElse(logged.discount(), BigDecimal.ZERO));
        if (price == null || paid.signum() <= 0) {
            return null;
        }
        // Each logged amount is the full amount times "paid", so this division is exact.
        UnaryOperator<BigDecimal> change = amount ->
                Charges.tidy(amount.divide(paid, MathContext.DECIMAL128).multiply(BigDecimal.ONE.subtract(discount)));
        if (!entry.hasBilling()) {
            return entry.withPrice(change.apply(price), null);
        }
        List<Billing.Item> items = logged.items().stream()
                .map(item -> new Billing.Item(
                        item.kind(), item.quantity(), change.apply(item.rate()), item.step(), item.model()))
                .toList();
        return entry.withPrice(
                change.apply(price),
                new Billing(
                        logged.currency(),
                        new Billing.Basis(
                                logged.source(),
                                logged.catalogId(),
                                logged.catalogDate(),
                                logged.statedCost(),
                                logged.seller(),
                                discount),
                        items,
                        logged.unpriced(),
                        logged.missing()));
    }
}
