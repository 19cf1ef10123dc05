package dev.dialtap.internal.call;

import static dev.dialtap.internal.usage.Quantity.INPUT;
import static dev.dialtap.internal.usage.Quantity.OUTPUT;

import dev.dialtap.internal.call.OutboundShare.Kind;
import dev.dialtap.internal.call.OutboundShare.Summary;
import dev.dialtap.internal.pipeline.Overlap;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.usage.Counts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The outbound calls below one call, against which that call's own usage is matched so that no token is billed twice.
 * Usage that matches none of them is the call's own. Any thread may use it.
 */
final class OutboundUsage {
    static final int MAX_SHARES = 256;

    // In order of their start. A share that has been matched is removed.
    private final List<OutboundShare> shares = new ArrayList<>();

    private record Candidate(OutboundShare share, Summary summary) {}

    synchronized void add(OutboundShare share) {
        if (shares.size() >= MAX_SHARES) {
            mergeOldest();
        }
        shares.add(share);
    }

    /**
     * Takes the outbound calls' part out of a finished call's usage.
     *
     * @param reports that usage as it came: the answer's or the stated one, and each that was added
     */
    synchronized Overlap match(CallRecord call, List<Counts> reports) {
        List<Candidate> candidates = candidates();
        String id = call.answer().id();
        Candidate sameAnswer = candidates.stream()
                .filter(candidate -> id != null && id.equals(candidate.summary().responseId()))
                .reduce((earlier, later) -> later)
                .orElse(null);
        if (call.backgroundJobId() != null) {
            return sameAnswer != null && sameAnswer.summary().kind() == Kind.JOB ? Overlap.JOB : Overlap.SEPARATE;
        }
        if (reports.isEmpty() && sameAnswer != null && sameAnswer.summary().priced()) {
            // An answer without counts can still have a price, by the character.
            return Overlap.leaving(null, null);
        }
        Matching matching = new Matching(candidates);
        List<Counts> unmatched = new ArrayList<>();
        for (Counts report : reports) {
            List<Candidate> found = find(report, candidates);
            if (found.isEmpty()
                    && sameAnswer != null
                    && report.equals(call.answer().usage())) {
                found = candidates.contains(sameAnswer) ? List.of(sameAnswer) : List.of();
            }
            if (!matching.take(report, found)) {
                unmatched.add(report);
            }
        }
        // An application may add one call's usage in pieces.
        Counts rest = unmatched.stream().reduce(Counts::plus).orElse(null);
        if (rest != null && unmatched.size() > 1 && matching.take(rest, find(rest, candidates))) {
            rest = null;
        }
        return matching.any ? Overlap.leaving(rest, plus(rest, matching.unpriced)) : Overlap.SEPARATE;
    }

    /** Whether outbound calls have billed this usage in full. If so, they match nothing else. */
    synchronized boolean takeIfBilled(Counts report) {
        List<Candidate> candidates = candidates();
        List<Candidate> found = find(report, candidates);
        return found.stream().allMatch(candidate -> candidate.summary().priced())
                && new Matching(candidates).take(report, found);
    }

    /** A fetch gives its usage to the job that it fetched. Any other fetch bills nothing here. */
    private List<Candidate> candidates() {
        List<Candidate> candidates = new ArrayList<>();
        for (OutboundShare share : shares) {
            Summary summary = share.summary();
            if (summary.kind() != Kind.FETCH) {
                candidates.add(new Candidate(share, summary));
            } else if (summary.usage() != null) {
                candidates.replaceAll(each -> withFetched(each, summary));
            }
        }
        return candidates;
    }

    private static Candidate withFetched(Candidate candidate, Summary fetch) {
        Summary job = candidate.summary();
        return job.kind() == Kind.JOB && Objects.equals(job.responseId(), fetch.responseId())
                ? new Candidate(
                        candidate.share(),
                        new Summary(Kind.JOB, job.responseId(), job.deployment(), fetch.usage(), job.priced()))
                : candidate;
    }

    /** One call with these counts, or consecutive calls, to any model or to one, whose counts add up to them. */
    private static List<Candidate> find(Counts report, List<Candidate> candidates) {
        for (Candidate candidate : candidates) {
            Summary summary = candidate.summary();
            if (report.orZero(INPUT) == summary.input()
                    && report.orZero(OUTPUT) == summary.output()
                    && summary.usage() != null) {
                return List.of(candidate);
            }
        }
        for (int start = 0; start < candidates.size(); start++) {
            for (boolean oneModel : new boolean[] {false, true}) {
                List<Candidate> run = run(report, candidates.subList(start, candidates.size()), oneModel);
                if (!run.isEmpty()) {
                    return run;
                }
            }
        }
        return List.of();
    }

    /** One count may fall short, as when a gateway's format leaves out cached input or reasoning. */
    private static List<Candidate> run(Counts report, List<Candidate> from, boolean oneModel) {
        long wantedInput = report.orZero(INPUT);
        long wantedOutput = report.orZero(OUTPUT);
        long input = 0;
        long output = 0;
        List<Candidate> run = new ArrayList<>();
        for (Candidate candidate : from) {
            Summary summary = candidate.summary();
            if (summary.usage() == null
                    || (oneModel
                            && !Objects.equals(
                                    summary.deployment(), from.get(0).summary().deployment()))) {
                continue;
            }
            run.add(candidate);
            input += summary.input();
            output += summary.output();
            if (input >= wantedInput && output >= wantedOutput) {
                boolean same = (input == wantedInput && input > 0) || (output == wantedOutput && output > 0);
                return same ? run : List.of();
            }
        }
        return List.of();
    }

    /** Keeps the list bounded, and its sum exact. */
    private void mergeOldest() {
        shares.removeIf(share -> !share.isOpen()
                && share.summary().usage() == null
                && share.summary().kind() != Kind.JOB);
        List<OutboundShare> oldest = shares.stream()
                .filter(share -> !share.isOpen() && share.summary().kind() == Kind.ANSWER)
                .limit(2)
                .toList();
        if (shares.size() < MAX_SHARES) {
            return;
        }
        if (oldest.size() < 2) {
            shares.remove(0);
            return;
        }
        Summary first = oldest.get(0).summary();
        Summary second = oldest.get(1).summary();
        Summary both = new Summary(
                Kind.ANSWER,
                null,
                first.deployment(),
                plus(first.usage(), second.usage()),
                first.priced() || second.priced());
        Collections.replaceAll(shares, oldest.get(0), new OutboundShare(both));
        shares.remove(oldest.get(1));
    }

    private static @Nullable Counts plus(@Nullable Counts first, @Nullable Counts second) {
        if (first == null) {
            return second;
        }
        return second == null ? first : first.plus(second);
    }

    /** The matches of one call's reports. */
    private final class Matching {
        private final List<Candidate> candidates;
        private boolean any;
        private @Nullable Counts unpriced;

        Matching(List<Candidate> candidates) {
            this.candidates = candidates;
        }

        boolean take(Counts report, List<Candidate> found) {
            for (Candidate candidate : found) {
                any = true;
                candidates.remove(candidate);
                shares.remove(candidate.share());
                if (!candidate.summary().priced() && candidate.share().claimPricing()) {
                    unpriced = plus(
                            unpriced,
                            found.size() == 1 ? report : candidate.summary().usage());
                }
            }
            return !found.isEmpty();
        }
    }
}
