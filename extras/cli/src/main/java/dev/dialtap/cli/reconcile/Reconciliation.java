package dev.dialtap.cli.reconcile;

import static java.util.stream.Collectors.joining;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.reconcile.vendor.VendorFiles;
import dev.dialtap.cli.report.Call;
import dev.dialtap.cli.report.DistinctCalls;
import dev.dialtap.cli.report.Key;
import dev.dialtap.cli.report.Span;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.catalog.Catalog;
import dev.dialtap.internal.billing.catalog.Endpoint;
import dev.dialtap.internal.record.batch.BatchEntries;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Hands each logged call to the comparison with its vendor. */
public final class Reconciliation {
    private static final int MAX_DAYS_NAMED = 5;

    private final VendorFiles files;
    private final Key owner;
    private final Catalog catalog = Catalog.builtin();
    private final List<Comparison> comparisons = new ArrayList<>();
    private final Set<String> calledVendors = new HashSet<>();
    private final DistinctCalls calls = new DistinctCalls(call -> add(call.logged()), repeated -> {});
    private final Set<String> comparedCurrencies = new TreeSet<>();
    private final Map<String, Long> callsThroughOtherHosts = new TreeMap<>();
    private final Map<String, Long> batchResultsByVendor = new HashMap<>();
    private final Set<SellerDay> loggedDays = ConcurrentHashMap.newKeySet();

    private record SellerDay(String seller, LocalDate day) {}

    /** The days of the period for which no file has a vendor's usage, costs or calls, as {@code figures} says. */
    private record Omission(String figures, List<LocalDate> days, long daysWithCalls) {
        String warning() {
            return "No file has " + figures + " of "
                    + days.stream()
                            .limit(MAX_DAYS_NAMED)
                            .map(LocalDate::toString)
                            .collect(joining(", "))
                    + (days.size() > MAX_DAYS_NAMED ? " and " + (days.size() - MAX_DAYS_NAMED) + " more days" : "")
                    + ", so those are not compared."
                    + (daysWithCalls > 0 ? " The log has calls on " + daysWithCalls + " of them." : "");
        }
    }

    /**
     * Prepares a comparison for each vendor. {@code owner} is the key, such as project, that the total is divided by.
     */
    public Reconciliation(VendorFiles files, Key owner) {
        this.files = files;
        this.owner = owner;
        if (!files.calls().isEmpty()) {
            comparisons.add(new CallComparison(files.calls(), files.callSpans()));
        }
        files.vendors()
                .forEach(
                        vendor -> comparisons.add(new SumComparison(vendor, files.usage(vendor), files.costs(vendor))));
    }

    /** Thread-safe. */
    public void addAll(List<Entry> entries) {
        entries.stream()
                .filter(Reconciliation::isCallToModel)
                .forEach(call -> loggedDays.add(
                        new SellerDay(sellerOf(call), LocalDate.ofInstant(call.time(), ZoneOffset.UTC))));
        calls.addAll(entries.stream()
                .filter(entry -> comparisonOf(entry).isPresent())
                .map(Call::asLogged)
                .toList());
    }

    private void add(Entry call) {
        comparisonOf(call).ifPresent(comparison -> {
            comparison.add(call, owner.value().apply(call));
            if (call.price() != null && !call.currency().isEmpty() && comparison.comparesCostOf(call)) {
                comparedCurrencies.add(call.currency());
            }
            calledVendors.add(comparison.vendor());
            if (call.owner().tags().containsKey(BatchEntries.TAG)) {
                batchResultsByVendor.merge(comparison.vendor(), 1L, Long::sum);
            }
            if (!call.exchange().upstreamUri().isEmpty() && vendorOfHost(call).isEmpty()) {
                callsThroughOtherHosts.merge(comparison.vendor(), 1L, Long::sum);
            }
        });
    }

    /** Compares, and warns of the days of {@code period} that no file has. Throws {@link IllegalArgumentException} if the compared costs differ in currency. */
    public Result close(Span period, Instant now) {
        calls.close();
        requireOneCurrency();
        Spread spread = new Spread();
        List<Finding> findings = new ArrayList<>();
        List<String> settings = new ArrayList<>();
        List<String> warnings = new ArrayList<>(files.warnings());
        List<Omission> omissions = new ArrayList<>();
        for (Comparison comparison : comparisons) {
            Comparison.Outcome outcome = comparison.close(spread);
            findings.addAll(outcome.findings());
            settings.addAll(outcome.settings());
            warnings.addAll(warningsOf(comparison.vendor(), outcome));
            omissions.addAll(omissionsOf(comparison.vendor(), period));
        }
        omissions.forEach(omission -> warnings.add(omission.warning()));
        boolean complete = !files.lacksPages() && omissions.stream().allMatch(omission -> omission.daysWithCalls == 0);
        if (files.span().until().isAfter(now.truncatedTo(ChronoUnit.DAYS))) {
            warnings.add("The vendor's files include today, whose figures are not final and may lag by hours.");
        }
        String vendors = comparisons.stream().map(Comparison::vendor).collect(joining(" and "));
        return new Result(
                new Result.Scope(vendors, files.span(), files.currency().orElse(null), owner.name(), complete),
                findings,
                settings,
                spread,
                warnings);
    }

    private void requireOneCurrency() {
        String billed = files.currency().orElse("");
        List<String> others =
                comparedCurrencies.stream().filter(code -> !code.equals(billed)).toList();
        if (!billed.isEmpty() && !others.isEmpty()) {
            throw new IllegalArgumentException(
                    "The log has costs in " + String.join(" and ", others) + " and the vendor in " + billed
                            + ", which cannot be compared. Give only the vendor's usage, to compare the quantities.");
        }
        if (others.size() > 1) {
            throw new IllegalArgumentException(
                    "The vendor's files have no figures, so they stand for costs of 0, and the log's costs in "
                            + String.join(" and ", others)
                            + " cannot be added up. Give the vendor's usage of a period with calls.");
        }
    }

    private List<String> warningsOf(String vendor, Comparison.Outcome outcome) {
        List<String> warnings = new ArrayList<>();
        if (!calledVendors.contains(vendor)) {
            warnings.add("The log has no call to " + vendor
                    + " in the period of its files. Calls behind a proxy may need pricing.<deployment>.catalog="
                    + vendor + ".");
        }
        if (callsThroughOtherHosts.containsKey(vendor)
                && outcome.findings().stream()
                        .anyMatch(finding -> finding.verdict().cause() == Cause.NOT_BILLED)) {
            warnings.add("Calls that count as " + vendor + "'s but went to another host, such as a proxy: "
                    + callsThroughOtherHosts.get(vendor) + ".");
        }
        if (batchResultsByVendor.containsKey(vendor)
                && outcome.findings().stream().anyMatch(Finding::isGap)) {
            warnings.add("Results of " + vendor + "'s batches: " + batchResultsByVendor.get(vendor)
                    + ". The log counts them on the day of the batch's creation, and the vendor may count them later.");
        }
        return warnings;
    }

    private List<Omission> omissionsOf(String vendor, Span period) {
        Map<String, List<Span>> spansByFigures = files.vendors().contains(vendor)
                ? new TreeMap<>(Map.of(
                        "usage",
                        files.usage(vendor).spans(),
                        "costs",
                        files.costs(vendor).spans()))
                : Map.of("calls", files.callSpans());
        List<Omission> omissions = new ArrayList<>();
        spansByFigures.forEach((figures, spans) -> {
            List<LocalDate> days = period.firstDay()
                    .datesUntil(period.lastDay().plusDays(1))
                    .filter(day -> spans.stream()
                            .noneMatch(span -> !day.isBefore(span.firstDay()) && !day.isAfter(span.lastDay())))
                    .toList();
            if (!spans.isEmpty() && !days.isEmpty()) {
                long daysWithCalls = days.stream()
                        .filter(day -> loggedDays.contains(new SellerDay(vendor, day)))
                        .count();
                omissions.add(new Omission(vendor + "'s " + figures, days, daysWithCalls));
            }
        });
        return omissions;
    }

    private Optional<Comparison> comparisonOf(Entry entry) {
        if (!isCallToModel(entry)) {
            return Optional.empty();
        }
        String seller = sellerOf(entry);
        return comparisons.stream()
                .filter(comparison -> comparison.wants(entry, seller))
                .findFirst();
    }

    /** Whether the entry is a billed call to a vendor, not a refused call or a gateway's relay of its children. */
    private static boolean isCallToModel(Entry entry) {
        Relayed relayed = entry.terms().relayed();
        return (entry.hasBilling() || !entry.tokens().isZero())
                && !entry.repeatsTokens()
                && (relayed == null
                        || (relayed.kind() != Relayed.Kind.CHILDREN && relayed.kind() != Relayed.Kind.SHARED));
    }

    /**
     * The entry's seller. An {@code unknown_seller} entry's catalogue id names only the model's maker, so it is not
     * used.
     */
    private String sellerOf(Entry entry) {
        String logged =
                entry.unpricedReason().equals("unknown_seller") ? entry.terms().provider() : entry.seller();
        String seller = logged.isEmpty() ? vendorOfHost(entry).orElse("") : logged;
        // The catalogue lists some of OpenAI's APIs as providers of their own.
        return seller.startsWith("openai-") ? "openai" : seller;
    }

    private Optional<String> vendorOfHost(Entry entry) {
        return Optional.ofNullable(
                Endpoint.of(entry.exchange().upstreamUri(), catalog).provider());
    }
}
