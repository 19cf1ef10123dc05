package dev.dialtap.cli.reconcile;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.Tokens;
import dev.dialtap.cli.reconcile.vendor.Item;
import dev.dialtap.cli.reconcile.vendor.Kind;
import dev.dialtap.cli.reconcile.vendor.VendorCall;
import dev.dialtap.cli.report.Span;
import dev.dialtap.internal.record.Outcome;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares call by call with OpenRouter's activity, whose generation ids are the log's response ids. */
final class CallComparison implements Comparison {
    private final Map<String, VendorCall> listed;
    private final List<Span> spans;
    private final Map<String, Logged> matched = new HashMap<>();
    private final List<Logged> unlisted = new ArrayList<>();

    /** @param flag the reason why the price is unsure; empty if it is sure */
    private record Logged(Item item, String id, Tokens tokens, BigDecimal cost, String flag, String owner) {
        Finding.Side side() {
            return new Finding.Side(tokens.prompt() + tokens.completion(), cost);
        }
    }

    CallComparison(Map<String, VendorCall> listed, List<Span> spans) {
        this.listed = listed;
        this.spans = spans;
    }

    @Override
    public String vendor() {
        return VendorCall.VENDOR;
    }

    /**
     * Wants a call whose generation id is listed, whatever its seller or day, so that proxies and midnight do not
     * matter.
     */
    @Override
    public boolean wants(Entry call, String seller) {
        VendorCall twin = listed.get(call.answer().responseId());
        return twin != null ? covers(twin.time()) : seller.equals(vendor()) && covers(call.time());
    }

    @Override
    public boolean comparesCostOf(Entry call) {
        return true;
    }

    @Override
    public void add(Entry call, String owner) {
        Logged logged = new Logged(
                Item.at(call.time(), Use.modelOf(call), Kind.ALL),
                call.answer().responseId(),
                call.tokens(),
                call.cost(),
                call.unpricedReason(),
                owner);
        if (!listed.containsKey(logged.id) || matched.putIfAbsent(logged.id, logged) != null) {
            unlisted.add(logged);
        }
    }

    @Override
    public Outcome close(Spread spread) {
        Set<LocalDate> daysWithLostIds = unlisted.stream()
                .filter(logged -> logged.id.isEmpty() && !logged.flag.isEmpty())
                .map(logged -> logged.item.day())
                .collect(Collectors.toSet());
        List<Finding> findings = new ArrayList<>();
        for (VendorCall call : listed.values()) {
            if (covers(call.time())) {
                findings.add(compare(call, daysWithLostIds, spread));
            }
        }
        for (Logged logged : unlisted) {
            spread.addCall(logged.owner, logged.cost, BigDecimal.ZERO);
            findings.add(new Finding(
                    vendor(), logged.item, logged.id, logged.side(), Finding.Side.NOTHING, ofUnlisted(logged)));
        }
        return new Outcome(findings, List.of());
    }

    private Finding compare(VendorCall call, Set<LocalDate> daysWithLostIds, Spread spread) {
        Item item = Item.at(call.time(), call.model(), Kind.ALL);
        Finding.Side billed =
                new Finding.Side(call.figure().quantity(), call.figure().cost());
        Logged logged = matched.get(call.id());
        if (logged != null) {
            spread.addCall(logged.owner, logged.cost, call.charged());
            return new Finding(vendor(), item, call.id(), logged.side(), billed, ofMatched(logged, call));
        }
        spread.addUnseen(call.charged());
        Finding.Verdict verdict = daysWithLostIds.contains(item.day())
                ? Cause.FLAGGED_CALLS.because("No entry has this id, but that day has flagged calls without an id.")
                : Cause.UNSEEN_CALLS.because("No entry has this id. Look for untapped clients or a shared key.");
        return new Finding(vendor(), item, call.id(), Finding.Side.NOTHING, billed, verdict);
    }

    private static Finding.Verdict ofMatched(Logged logged, VendorCall call) {
        boolean countsAgree = describe(logged.tokens).equals(describe(call.tokens()));
        if (countsAgree && call.figure().agreesWith(logged.cost)) {
            return Finding.Verdict.EQUAL;
        }
        if (!logged.flag.isEmpty()) {
            return Cause.FLAGGED_CALLS.because("The call is flagged " + logged.flag + ".");
        }
        return countsAgree
                ? Cause.OTHER_RATE.because(
                        "The tokens agree. Without own rates or a discount, the log takes OpenRouter's cost.")
                : Cause.OTHER_COUNT.because("Prompt/cached/completion: " + describe(logged.tokens) + " in the log, "
                        + describe(call.tokens()) + " at the vendor.");
    }

    private Finding.Verdict ofUnlisted(Logged logged) {
        if (listed.containsKey(logged.id)) {
            return Cause.NOT_BILLED.because("Two entries bill this id.");
        }
        return logged.id.isEmpty() && !logged.flag.isEmpty()
                ? Cause.FLAGGED_CALLS.because("The call has no id, and is flagged " + logged.flag + ".")
                : Cause.NOT_BILLED.because(
                        "The export lacks this call. It may be older, or of another account or key.");
    }

    private boolean covers(Instant time) {
        return spans.stream().anyMatch(span -> span.contains(time));
    }

    private static String describe(Tokens tokens) {
        return tokens.prompt() + "/" + tokens.cached() + "/" + tokens.completion();
    }
}
