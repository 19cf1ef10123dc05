package dev.dialtap.cli.reprice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.dialtap.api.LlmApi;
import dev.dialtap.cli.read.Entry;
import dev.dialtap.internal.billing.Answer;
import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Billing.Unpriced;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.billing.Pricing;
import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageNotes;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prices a line that has no {@code billing.inputs}, as DIAL's and those before release 2.0.0, by its tokens and billed items. */
final class OlderLine {
    private static final Map<String, Quantity> BY_KIND = Stream.of(Quantity.values())
            .filter(quantity -> quantity != Quantity.TOTAL && quantity != Quantity.REQUEST)
            .collect(Collectors.toMap(Quantity::kind, quantity -> quantity));

    /** These flags survive repricing, since no rate makes up for counts that were missing or untrustworthy. */
    private static final Set<Unpriced> LASTING =
            EnumSet.of(Unpriced.BROKEN_STREAM, Unpriced.NO_USAGE, Unpriced.INVALID_USAGE);

    private record Step(String kind, @Nullable String model) {}

    private OlderLine() {}

    /** Null if the line has nothing to price. */
    static @Nullable Charges price(Entry entry, Pricing pricing) {
        Billing logged = entry.billing();
        boolean billedElsewhere = logged.source() == Billing.Source.SHARED
                || (logged.source() == Billing.Source.CHILDREN
                        && entry.descendants().isEmpty());
        Counts counts = own(entry);
        if (billedElsewhere || (counts.known().isEmpty() && !hasFeeAtMost(entry))) {
            return null;
        }
        Counts usage = counts.known().isEmpty() ? Counts.of(0, 0) : counts;
        Route route = routeOf(entry);
        PriceInput call = LoggedCall.input(
                entry,
                new PriceInput.Api(route.protocol().name(), route.protocol().vendor(), route.operation(), null, false),
                new PriceInput.Response(
                        null,
                        modelOf(entry),
                        usage,
                        termsOf(entry),
                        PriceInput.StreamEnd.WHOLE,
                        entry.exchange().failed()));
        boolean mayRelay = logged.unpriced() == Unpriced.MAYBE_RELAYED;
        Answers below =
                new Answers(entry.descendants().stream().map(Answer::of).toList(), mayRelay, false, new ArrayList<>());
        Charges charges = pricing.price(call, pricing.judge(call, Charges.unpriced(usage), List.of(), below));
        Billing fresh = charges.billing();
        return fresh == null ? null : charges.billed(charges.ownPrice(), withLastingFlag(fresh, entry, counts));
    }

    /**
     * Whether a call without counts can still be priced: it only called others, and so owes at most a fee, or it has a
     * stated cost.
     */
    private static boolean hasFeeAtMost(Entry entry) {
        return !entry.isUnpriced()
                && (!entry.descendants().isEmpty() || entry.billing().statedCost() != null);
    }

    /** The model that was priced: the response's model, or else the one that the bill names. */
    private static @Nullable String modelOf(Entry entry) {
        Billing billing = entry.billing();
        if (!entry.model().isEmpty()) {
            return entry.model();
        }
        String listed = billing.catalogId();
        if (listed != null) {
            return listed.substring(listed.indexOf('/') + 1);
        }
        boolean namesModel = billing.source() == null
                && (billing.unpriced() == Unpriced.UNKNOWN_MODEL || billing.unpriced() == Unpriced.MISSING_RATE);
        return namesModel ? billing.missing().stream().findFirst().orElse(null) : null;
    }

    /** The API that the path names. For an unknown path, OpenAI's embeddings stand in, since that API needs no output count. */
    private static Route routeOf(Entry entry) {
        Route route = KnownProtocols.ALL.route("POST", entry.exchange().uri().split("\\?", 2)[0]);
        return route != null
                ? route
                : KnownProtocols.ALL.of(LlmApi.OPENAI_EMBEDDINGS).boundRoute("POST");
    }

    private static BillingMetadata termsOf(Entry entry) {
        Billing billing = entry.billing();
        boolean waived = billing.source() == Billing.Source.VENDOR && billing.statedCost() == null;
        return new BillingMetadata(
                new BillingMetadata.Service(
                        LoggedCall.orNull(entry.exchange().serviceTier()),
                        lacking(entry, "inference_geo="),
                        lacking(entry, "speed=")),
                new BillingMetadata.Statement(billing.statedCost(), steps(entry), waived, false),
                UsageNotes.NONE,
                null,
                null);
    }

    /** Reads a region or speed from {@code billing.missing}, the only place where an older line may name it. */
    private static @Nullable String lacking(Entry entry, String prefix) {
        return entry.billing().missing().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .findFirst()
                .orElse(null);
    }

    private static Billing withLastingFlag(Billing fresh, Entry entry, Counts counts) {
        Billing logged = entry.billing();
        boolean stays = fresh.unpriced() == null
                && logged.unpriced() != null
                && (LASTING.contains(logged.unpriced())
                        || logged.missing().stream().anyMatch(name -> isUncounted(name, entry, counts)));
        return stays ? fresh.withFlag(logged.unpriced(), logged.missing()) : fresh;
    }

    /** Whether an item in {@code billing.missing}, such as web searches, has no count on the line. */
    private static boolean isUncounted(String missing, Entry entry, Counts counts) {
        boolean isTier = missing.contains("=") || missing.equals("long_context") || missing.equals("endpoint");
        Quantity quantity = BY_KIND.get(missing);
        return !isTier && !missing.equals(modelOf(entry)) && (quantity == null || !counts.has(quantity));
    }

    private static Counts own(Entry entry) {
        Counts.Builder counts =
                of(entry.items().stream().filter(item -> item.step() == null).toList()).toBuilder();
        if (!entry.tokens().isZero()) {
            entry.tokens().toCounts().known().forEach(counts::put);
        }
        return counts.build();
    }

    /** The steps that other models ran for the call. */
    private static List<ModelStep> steps(Entry entry) {
        return entry.items().stream()
                .filter(item -> item.step() != null)
                .collect(groupingBy(
                        item -> new Step(requireNonNull(item.step()), item.model()), LinkedHashMap::new, toList()))
                .entrySet()
                .stream()
                .map(step -> new ModelStep(step.getKey().kind(), step.getKey().model(), of(step.getValue())))
                .toList();
    }

    /**
     * Turns billed items back into counts. Items do not overlap, so a count such as input is the sum of its parts'
     * items.
     */
    private static Counts of(List<Billing.Item> items) {
        Map<Quantity, Long> counts = new EnumMap<>(Quantity.class);
        for (Billing.Item item : items) {
            Quantity part = BY_KIND.get(item.kind());
            for (Quantity whole : BY_KIND.values()) {
                if (part != null && (part == whole || part.isPartOf(whole))) {
                    counts.merge(whole, item.quantity(), Long::sum);
                }
            }
        }
        return new Counts(counts);
    }
}
