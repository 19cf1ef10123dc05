package dev.dialtap.cli.reconcile;

import static java.util.Objects.requireNonNull;

import dev.dialtap.cli.reconcile.vendor.Item;
import dev.dialtap.cli.reconcile.vendor.Kind;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the likely cause of each gap. It checks the quantities first, and the costs if those agree or are unknown. */
final class Diagnosis {
    private static final String UNSEEN = "Look for untapped clients, batches or a shared key.";
    private static final String NOT_BILLED = "The export may lag, or be of another account or project.";

    private final Map<Item, Match> matches;
    private final Flags flags;
    private final ImpliedRates rates;

    Diagnosis(Map<Item, Match> matches, Flags flags, ImpliedRates rates) {
        this.matches = matches;
        this.flags = flags;
        this.rates = rates;
    }

    Finding.Verdict of(Match match) {
        if (match.quantityGap() == 0 && match.costsAgree()) {
            return Finding.Verdict.EQUAL;
        }
        if (match.isWithoutModel()) {
            return Cause.NO_MODEL.because("No logged call accounts for this charge.");
        }
        if (isMidnight(match)) {
            return Cause.MIDNIGHT.because("The vendor counts calls around midnight on the neighbouring day.");
        }
        if (match.quantityGap() != 0) {
            return ofQuantity(match);
        }
        return match.counts() == null ? ofCostAlone(match) : ofRate(match);
    }

    private Finding.Verdict ofQuantity(Match match) {
        Match requests = matches.get(match.item().withKind(Kind.REQUESTS));
        boolean requestsKnown = requests != null && (requests.quantityGap() == 0 || !isMidnight(requests));
        long moreRequests = requests != null && requestsKnown ? requests.quantityGap() : 0;
        Optional<String> flagged = match.item().kind() == Kind.REQUESTS ? Optional.empty() : flags.behind(match);
        boolean vendorHasMore = match.quantityGap() > 0;
        if (vendorHasMore && moreRequests > 0) {
            return Cause.UNSEEN_CALLS.because(
                    "Requests that the log lacks: " + moreRequests + ". " + flagged.orElse(UNSEEN));
        }
        if (flagged.isPresent()) {
            return Cause.FLAGGED_CALLS.because(flagged.get());
        }
        if (requestsKnown && moreRequests == 0) {
            return Cause.OTHER_COUNT.because("The requests agree, but the answers reported other counts.");
        }
        return vendorHasMore
                ? Cause.UNSEEN_CALLS.because("The vendor has more. " + UNSEEN)
                : Cause.NOT_BILLED.because("The log has more. " + NOT_BILLED);
    }

    private Finding.Verdict ofCostAlone(Match match) {
        Pair money = requireNonNull(match.money());
        Optional<String> flagged = flags.behind(match);
        if (money.billed().cost().signum() == 0 && money.billed().rounding().signum() == 0) {
            return Cause.NOT_BILLED.because("Only the log has this. " + NOT_BILLED);
        }
        if (flagged.isPresent()) {
            return Cause.FLAGGED_CALLS.because(flagged.get());
        }
        if (money.log().byOwner().isEmpty()) {
            return Cause.UNSEEN_CALLS.because("Only the vendor has this. " + UNSEEN);
        }
        String rate = match.item().kind().isTokens() && money.log().total().quantity() > 0
                ? "If the log has every token, the rate is "
                        + ImpliedRates.rateOf(money).toPlainString() + ". "
                : "";
        return Cause.CALLS_OR_RATE.because(rate + "The vendor's quantities would tell calls from rates.");
    }

    private Finding.Verdict ofRate(Match match) {
        Optional<String> flagged = flags.behind(match);
        Cause cause = flagged.isPresent() ? Cause.FLAGGED_CALLS : Cause.OTHER_RATE;
        String start = flagged.orElse("The quantities agree.");
        if (!match.hasUnitCost() || requireNonNull(match.counts()).log().total().quantity() == 0) {
            return cause.because(start + " Costs by model and kind would show the rate.");
        }
        ImpliedRates.Implied implied = rates.of(match);
        String rate = implied.rate().toPlainString();
        String advice = implied.settings().isEmpty()
                ? " The vendor implies " + rate + " a unit, over all tiers, discounts and deployments."
                : " The vendor implies " + String.join(" ", implied.settings());
        return new Finding.Verdict(cause, start + advice, implied.rate(), String.join("\n", implied.settings()));
    }

    /**
     * Whether calls that span midnight explain the gap. Vendors do not say if they date a call by its start or its end.
     */
    private boolean isMidnight(Match match) {
        Pair counts = match.counts();
        Pair money = match.money();
        Stream<Match> neighbours = Stream.of(-1, 1)
                .flatMap(days -> Stream.ofNullable(matches.get(match.item().plusDays(days))));
        if (counts != null) {
            return match.quantityGap() != 0
                    && (Objects.equals(
                                    counts.billed().quantity(),
                                    counts.log().byEnd().quantity())
                            || neighbours.anyMatch(other -> other.quantityGap() == -match.quantityGap()));
        }
        return money != null
                && (money.billed().agreesWith(money.log().byEnd().cost())
                        || neighbours.anyMatch(other -> other.money() != null
                                && !other.costsAgree()
                                && other.money().plus(money).costsAgree()));
    }
}
