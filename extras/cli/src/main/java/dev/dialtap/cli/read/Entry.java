package dev.dialtap.cli.read;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the tool needs of one line. A name that the line lacks is empty. */
public record Entry(Origin origin, Owner owner, Answer answer, Exchange exchange, Spend spend, Terms terms) {
    private static final Billing NO_BILLING = new Billing("", Billing.Basis.of(null), List.of(), null, List.of());

    /** Which call it is, and when and where it arrived. */
    public record Origin(
            EntryId id, String traceId, Lineage lineage, Instant time, String application, String server) {}

    /** The call's place in its tree, by the root's trace id and by span ids. */
    public record Lineage(String tree, String span, String parent) {
        /** Whether the call has real ids. DIAL writes zeros when it runs without an OpenTelemetry SDK. */
        public boolean isKnown() {
            return !EntryId.isZeros(tree) && !EntryId.isZeros(span);
        }

        public SpanId id() {
            return new SpanId(tree, span);
        }

        public SpanId parentId() {
            return new SpanId(tree, parent);
        }
    }

    public record SpanId(String tree, String span) {}

    /** Whom the call was for. */
    public record Owner(String project, String user, String endUser, String session, Map<String, String> tags) {}

    /**
     * Who answered the call, and when the answer ended.
     *
     * @param erased whether an erasure has nothing left to remove from the line
     */
    public record Answer(
            String deployment, String model, String responseId, String vendorProject, Instant ended, boolean erased) {}

    /** The HTTP exchange and its outcome. */
    public record Exchange(
            String method, String uri, String upstreamUri, String serviceTier, String errorType, boolean failed) {}

    /**
     * What the call used and cost.
     *
     * @param tokens null if the line has no {@code token_usage}
     * @param price the call's own, {@code deployment_price}
     * @param billing null if the call spent nothing, and on every line of DIAL and of release 1.0.0
     * @param partial whether the line says {@code usage_partial}
     * @param invalid whether the line says {@code usage_invalid}
     */
    public record Spend(
            @Nullable Tokens tokens,
            @Nullable BigDecimal price,
            @Nullable Billing billing,
            List<Charges.ModelUsage> descendants,
            boolean partial,
            boolean invalid) {}

    /**
     * The other inputs to the call's price.
     *
     * @param requestModel empty if it is the deployment's name
     * @param inputs null if the call spent nothing, and before release 2.0.0
     */
    public record Terms(
            String api,
            String provider,
            String requestModel,
            String speed,
            @Nullable Relayed relayed,
            @Nullable PriceInputs inputs) {}

    public EntryId id() {
        return origin.id();
    }

    public Lineage lineage() {
        return origin.lineage();
    }

    public Instant time() {
        return origin.time();
    }

    public String deployment() {
        return answer.deployment();
    }

    public String model() {
        return answer.model();
    }

    public String modelOrDeployment() {
        return model().isEmpty() ? deployment() : model();
    }

    public boolean erased() {
        return answer.erased();
    }

    /** Zero if the line has no {@code token_usage}. */
    public Tokens tokens() {
        return requireNonNullElse(spend.tokens(), Tokens.ZERO);
    }

    public @Nullable BigDecimal price() {
        return spend.price();
    }

    public boolean hasBilling() {
        return spend.billing() != null;
    }

    /** The line's {@code billing} or, if it has none, an empty one without a currency, a source or items. */
    public Billing billing() {
        return requireNonNullElse(spend.billing(), NO_BILLING);
    }

    public List<Charges.ModelUsage> descendants() {
        return spend.descendants();
    }

    /** Whether the line is of a release that writes {@code billing} for every call that spent something. */
    public boolean billsAllSpend() {
        return !origin.server().isEmpty() || !terms.api().isEmpty();
    }

    /** Whether the tokens also appear on another entry, as when an application relays its children's usage. */
    public boolean repeatsTokens() {
        return hasBilling()
                ? billing().source() == Billing.Source.CHILDREN || billing().source() == Billing.Source.SHARED
                : price() == null && !descendants().isEmpty();
    }

    /** Whether the call spent something that its price may not cover. */
    public boolean isUnpriced() {
        return !unpricedReason().isEmpty();
    }

    /** {@code billing.unpriced}, or {@code no_price} for a line without {@code billing}. Empty if the price is sure. */
    public String unpricedReason() {
        if (!hasBilling()) {
            return price() == null && !tokens().isZero() && descendants().isEmpty() ? "no_price" : "";
        }
        Billing.Unpriced reason = billing().unpriced();
        return reason == null ? "" : reason.name().toLowerCase(Locale.ROOT);
    }

    /** Whether the entry is a placeholder for a call whose real line is missing. That line may still be in the log. */
    public boolean isStandIn() {
        // The first case is a job that the store did not confirm. It is logged at once without usage, and again with
        // its usage if the store had it after all.
        return (spend.partial() && price() == null && tokens().isZero())
                || exchange.errorType().equals("server_died")
                || exchange.errorType().equals("job_expired");
    }

    /** The line's provider or, on an older line, that of the catalogue's entry; empty if it has neither. */
    public String seller() {
        String listed = billing().catalogId();
        return terms.provider().isEmpty() && listed != null ? listed.split("/", 2)[0] : terms.provider();
    }

    public BigDecimal cost() {
        return requireNonNullElse(price(), BigDecimal.ZERO);
    }

    /** The currency code; empty if the line names none. */
    public String currency() {
        return billing().currency();
    }

    public List<Billing.Item> items() {
        return billing().items();
    }

    public Entry withPrice(@Nullable BigDecimal price, @Nullable Billing billing) {
        Spend repriced = new Spend(spend.tokens(), price, billing, descendants(), spend.partial(), spend.invalid());
        return new Entry(origin, owner, answer, exchange, repriced, terms);
    }

    /** The quantity that a bill's item counts; null for a stated cost or a kind of a later release. */
    public static @Nullable Quantity quantityOf(String kind) {
        return BillingMember.QUANTITIES.get(kind);
    }
}
