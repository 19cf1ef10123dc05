package dev.dialtap.cli.reprice;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.report.Call;
import dev.dialtap.internal.pricing.Descendants;
import dev.dialtap.internal.pricing.Pricing;
import dev.dialtap.internal.record.Billing;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.settings.PriceSettings;
import dev.dialtap.internal.usage.Counts;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Gives a logged call the price that other settings would have given it. Thread-safe. */
public final class Repricer {
    /** No rate makes up for counts that the server never had, or could not trust. */
    private static final Set<Billing.Unpriced> LASTING =
            EnumSet.of(Billing.Unpriced.BROKEN_STREAM, Billing.Unpriced.NO_USAGE, Billing.Unpriced.INVALID_USAGE);

    private final Pricing pricing;
    private final AtomicBoolean assumedStandard = new AtomicBoolean();

    public Repricer(PriceSettings settings) {
        pricing = new Pricing(settings);
    }

    public Call reprice(Entry entry) {
        Billing logged = entry.billing();
        boolean billedElsewhere = logged != null
                && (logged.source() == Billing.Source.SHARED
                        || (logged.source() == Billing.Source.CHILDREN
                                && entry.descendants().isEmpty()));
        Counts counts = LoggedCounts.own(entry);
        if (billedElsewhere || (counts.known().isEmpty() && !hasFeeAtMost(entry))) {
            return keep(entry);
        }
        CallRecord call = LoggedCall.recordOf(entry, counts.known().isEmpty() ? Counts.of(0, 0) : counts);
        Charges charges = pricing.price(call, new Descendants(entry.descendants(), mayRelay(entry), false))
                .charges();
        Billing billing = charges.billing();
        if (billing == null || charges.ownPrice() == null) {
            return keep(entry);
        }
        if (call.llm() != null && "anthropic".equals(call.llm().vendor())) {
            assumedStandard.set(true);
        }
        return new Call(entry, entry.withPrice(charges.ownPrice(), withLastingFlag(billing, entry, counts)), false);
    }

    /** What the report's figures cannot show. */
    public List<String> caveats() {
        return assumedStandard.get()
                ? List.of("A line does not say whether Anthropic answered in fast mode or from a chosen region."
                        + " Its calls were repriced as standard, unless they were flagged for either.")
                : List.of();
    }

    private static Call keep(Entry entry) {
        return new Call(entry, entry, entry.price() != null || entry.isUnpriced());
    }

    /** Whether a call without counts truly had none, as an application's that only called others. */
    private static boolean hasFeeAtMost(Entry entry) {
        Billing billing = entry.billing();
        return !entry.isUnpriced()
                && (!entry.descendants().isEmpty() || (billing != null && billing.statedCost() != null));
    }

    /** The server could not tell whose usage it was, and nor can its line. */
    private static boolean mayRelay(Entry entry) {
        Billing billing = entry.billing();
        return billing != null && billing.unpriced() == Billing.Unpriced.MAYBE_RELAYED;
    }

    private static Billing withLastingFlag(Billing fresh, Entry entry, Counts counts) {
        Billing logged = entry.billing();
        boolean stays = fresh.unpriced() == null
                && logged != null
                && logged.unpriced() != null
                && (LASTING.contains(logged.unpriced())
                        || logged.missing().stream().anyMatch(name -> isUncounted(name, entry, counts)));
        return logged == null || !stays
                ? fresh
                : new Billing(
                        fresh.currency(),
                        fresh.source(),
                        fresh.catalogId(),
                        fresh.catalogDate(),
                        fresh.statedCost(),
                        fresh.items(),
                        logged.unpriced(),
                        logged.missing());
    }

    /** Whether what lacked a rate, such as web searches or another model's step, has no count on the line. */
    private static boolean isUncounted(String missing, Entry entry, Counts counts) {
        boolean isTier = missing.contains("=") || missing.equals("long_context") || missing.equals("endpoint");
        return !isTier && !missing.equals(LoggedCall.modelOf(entry)) && !LoggedCounts.has(counts, missing);
    }
}
