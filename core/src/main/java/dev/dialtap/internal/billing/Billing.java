package dev.dialtap.internal.billing;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a call's own price came about.
 *
 * @param items their amounts add up to the call's own price
 * @param unpriced why some spend has no price, or no sure one; null if the price is sure
 * @param missing what the price lacks, such as a model's name, a quantity's kind or a tier
 */
public record Billing(
        String currency,
        @JsonUnwrapped Basis basis,
        List<Item> items,
        @Nullable Unpriced unpriced,
        List<String> missing) {
    /**
     * Where the rates came from.
     *
     * @param source null if nothing gave a price
     * @param catalogId the catalogue's provider and model that matched
     * @param statedCost the vendor's own figure, in US dollars
     * @param seller null if neither the seller nor its region is known
     * @param discount the share already taken off the items' rates; null for none
     */
    public record Basis(
            @Nullable Source source,
            @Nullable String catalogId,
            @Nullable String catalogDate,
            @Nullable BigDecimal statedCost,
            @Nullable Seller seller,
            @Nullable BigDecimal discount) {
        public static Basis of(@Nullable Source source) {
            return new Basis(source, null, null, null, null, null);
        }
    }

    public Billing withFlag(@Nullable Unpriced reason, List<String> lacking) {
        return new Billing(currency, basis, items, reason, lacking);
    }

    public @Nullable Source source() {
        return basis.source;
    }

    public @Nullable String catalogId() {
        return basis.catalogId;
    }

    public @Nullable String catalogDate() {
        return basis.catalogDate;
    }

    public @Nullable BigDecimal statedCost() {
        return basis.statedCost;
    }

    public @Nullable Seller seller() {
        return basis.seller;
    }

    public @Nullable BigDecimal discount() {
        return basis.discount;
    }

    /**
     * Who bills the call, and where.
     *
     * @param provider its id in the catalogue
     * @param region as the URL or Bedrock's model id names it
     */
    public record Seller(
            @Nullable String provider, @Nullable String region) {}

    /**
     * One line of the bill: the units of one kind, and their rate. No unit is in two items.
     *
     * @param step the kind of {@code ModelStep} that the units belong to; null for the call's own usage
     * @param model that step's model
     */
    public record Item(
            String kind,
            long quantity,
            BigDecimal rate,
            @Nullable String step,
            @Nullable String model) {
        public BigDecimal amount() {
            return rate.multiply(BigDecimal.valueOf(quantity));
        }
    }

    /** The source of a call's price, written in lower case. */
    public enum Source {
        SETTINGS,
        CATALOG,
        SETTINGS_AND_CATALOG,
        /** The vendor's stated cost. */
        VENDOR,
        /** The usage is relayed, and billed on the entries of the call's descendants. */
        CHILDREN,
        /** The call and an outbound call have the same answer, and the other one's entry bills it. */
        SHARED
    }

    /** Why a price is missing or unsure, written in lower case. If several reasons apply, the entry gets the first. */
    public enum Unpriced {
        BROKEN_STREAM,
        NO_USAGE,
        /** The call has children, and its usage may or may not include theirs. */
        MAYBE_RELAYED,
        UNKNOWN_MODEL,
        /** The price is the model maker's list price, but the seller may be someone else. */
        UNKNOWN_SELLER,

        /** The answer has a count or a tool that is not known to be priced or free. */
        UNKNOWN_USAGE,
        MISSING_RATE,
        MISSING_TIER,
        /** Price lists disagree on the model. */
        DISPUTED_PRICE,
        INVALID_USAGE,
        /** The call went to a model vendor's host, at a path that is neither read nor known to be free. */
        UNKNOWN_API
    }
}
