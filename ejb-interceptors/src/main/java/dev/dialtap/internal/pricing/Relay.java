package dev.dialtap.internal.pricing;

import static dev.dialtap.internal.usage.Quantity.INPUT;
import static dev.dialtap.internal.usage.Quantity.OUTPUT;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.usage.Counts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Whose work the usage of a call with descendants is. */
enum Relay {
    /** No descendant's tokens can be among the call's. */
    OWN,
    /** The call reports nothing, or repeats what its descendants reported. */
    RELAYED,
    UNCLEAR,
    /** Descendants have yet to report. */
    PENDING;

    private static final Set<String> TEXT_OPERATIONS = Set.of("chat", "generate_content", "text_completion");

    private record Tokens(long input, long output) {
        static Tokens of(Counts counts) {
            return new Tokens(counts.orZero(INPUT), counts.orZero(OUTPUT));
        }

        Tokens plus(Tokens other) {
            return new Tokens(input + other.input, output + other.output);
        }
    }

    static Relay of(CallRecord call, Descendants below) {
        Counts usage = call.charges().usage();
        List<Charges.ModelUsage> descendants = below.usages();
        if (below.pending()) {
            return PENDING;
        }
        if (descendants.isEmpty()) {
            return below.partial() ? UNCLEAR : OWN;
        }
        LlmCall llm = call.llm();
        boolean wroteText = llm != null && TEXT_OPERATIONS.contains(llm.operation());
        if (usage == null
                && wroteText
                && descendants.stream()
                        .allMatch(descendant -> descendant.usage().orZero(OUTPUT) == 0)) {
            // No descendant can have written its answer, so what that cost is on no entry.
            return OWN;
        }
        Counts counts = requireNonNullElse(usage, Counts.NONE);
        Tokens own = Tokens.of(counts);
        if (own.equals(new Tokens(0, 0))) {
            // Seconds of audio and the like come without tokens.
            boolean nothingNew = counts.known().values().stream().allMatch(count -> count == 0)
                    || descendants.stream()
                            .anyMatch(descendant -> descendant.usage().equals(counts));
            return nothingNew ? RELAYED : UNCLEAR;
        }
        if (isCopyOrSum(own, descendants)) {
            return RELAYED;
        }
        // A call that only looked something up with an embedding has not added that to an answer's usage.
        boolean mayContain = descendants.stream()
                .map(descendant -> Tokens.of(descendant.usage()))
                .anyMatch(theirs -> theirs.output() > 0 || own.output() == 0);
        return mayContain || below.partial() ? UNCLEAR : OWN;
    }

    /** One descendant's, all of one deployment's, or everyone's, with or without those that relay in turn. */
    private static boolean isCopyOrSum(Tokens own, List<Charges.ModelUsage> descendants) {
        Set<Tokens> distinct = new HashSet<>();
        Map<String, Tokens> byDeployment = new HashMap<>();
        for (Charges.ModelUsage descendant : descendants) {
            distinct.add(Tokens.of(descendant.usage()));
            byDeployment.merge(descendant.model(), Tokens.of(descendant.usage()), Tokens::plus);
        }
        return distinct.contains(own)
                || byDeployment.containsValue(own)
                || Stream.of(distinct, byDeployment.values())
                        .anyMatch(parts -> parts.stream()
                                .reduce(new Tokens(0, 0), Tokens::plus)
                                .equals(own));
    }
}
