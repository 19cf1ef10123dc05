package dev.dialtap.cli.reconcile;

import dev.dialtap.cli.reconcile.vendor.Item;
import dev.dialtap.cli.reconcile.vendor.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The log's and the vendor's figures for one item.
 *
 * @param counts null if no file states the item's quantity
 * @param money null if no file states its cost
 */
record Match(Item item, @Nullable Pair counts, @Nullable Pair money) {
    long quantityGap() {
        return counts == null ? 0 : counts.quantityGap();
    }

    boolean costsAgree() {
        return money == null || money.costsAgree();
    }

    /** Whether both the quantity and the cost of a single kind are known, so that dividing them gives a rate. */
    boolean hasUnitCost() {
        return counts != null && money != null && item.kind() != Kind.ALL;
    }

    /** Whether it is a charge that no model's tokens and no logged call account for. */
    boolean isWithoutModel() {
        return !item.kind().isTokens()
                && item.kind() != Kind.ALL
                && money != null
                && money.log().byOwner().isEmpty();
    }
}
