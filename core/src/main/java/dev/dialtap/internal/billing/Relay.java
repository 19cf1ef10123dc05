package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.dialtap.internal.billing.Relayed.Kind;
import dev.dialtap.internal.billing.usage.Counts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a call's usage repeats that of its children, both inbound and outbound. */
final class Relay {
    private static final Set<String> TEXT_OPERATIONS = Set.of("chat", "generate_content", "text_completion");

    private final PriceInput call;
    private final Charges charges;
    private final Answers below;
    private final boolean declared;
    private final List<Answer> answers;
    private final List<Answer> unclaimed = new ArrayList<>();
    private @Nullable Counts ofChildren;
    private @Nullable Counts unpricedBelow;

    private record Tokens(long input, long output) {
        static final Tokens ZERO = new Tokens(0, 0);

        static Tokens of(@Nullable Counts counts) {
            return counts == null ? ZERO : new Tokens(counts.orZero(INPUT), counts.orZero(OUTPUT));
        }

        static Tokens of(List<Answer> group) {
            return group.stream()
                    .map(answer -> of(answer.usage()))
                    .reduce(ZERO, (one, other) -> new Tokens(one.input + other.input, one.output + other.output));
        }
    }

    /**
     * Adds the relay verdict to the charges, and removes the usage that belongs to the call's outbound calls.
     *
     * @param parts the pieces in which the usage came; empty if it came whole
     * @param relays the deployment's {@code relays} setting; null if it is not set
     */
    static Charges judge(
            PriceInput call, Charges charges, List<Counts> parts, Answers below, @Nullable Boolean relays) {
        if (Objects.equals(relays, false)) {
            return charges;
        }
        synchronized (below.claimed()) {
            return new Relay(call, charges, below, relays != null)
                    .judge(parts.isEmpty() ? Stream.ofNullable(charges.usage()).toList() : parts);
        }
    }

    /** Applies a {@code relays} setting to an earlier verdict, since {@code reprice} may add the setting after the call. */
    static Kind asDeclared(Kind kind, @Nullable Boolean relays) {
        if (relays == null || (relays && !kind.isUnsure()) || kind == Kind.SHARED) {
            return kind;
        }
        return !relays ? Kind.OWN : kind.isOutbound() ? Kind.SHARED : Kind.CHILDREN;
    }

    static boolean haveSameTokens(Counts one, Counts other) {
        return Tokens.of(one).equals(Tokens.of(other));
    }

    private Relay(PriceInput call, Charges charges, Answers below, boolean declared) {
        this.call = call;
        this.charges = charges;
        this.below = below;
        this.declared = declared;
        // Match direct children first. A child that passes on its own child's answer reports the same tokens, and may
        // be the one that priced them.
        answers = Answer.withJobsFetched(below.all())
                .sorted(Comparator.comparing(answer -> !isDirect(answer)))
                .toList();
        // Claims are matched by their counts, because an open call's answer is a new object each time it is read.
        Map<Tokens, Integer> claims = new HashMap<>();
        below.claimed().forEach(answer -> claims.merge(Tokens.of(answer.usage()), 1, Integer::sum));
        below.claimed().clear();
        for (Answer answer : answers) {
            (claims.merge(Tokens.of(answer.usage()), -1, Integer::sum) < 0 ? unclaimed : below.claimed()).add(answer);
        }
    }

    private Charges judge(List<Counts> parts) {
        Counts usage = charges.usage();
        if (usage == null || usage.known().values().stream().allMatch(count -> count == 0)) {
            Kind kind = kindWithoutUsage();
            return with(kind == Kind.SHARED ? null : usage, kind);
        }
        Counts rest = null;
        for (Counts part : parts) {
            boolean isFromResponse =
                    parts.size() == 1 || part.equals(call.response().usage());
            if (!take(part, withCounts(part)) && !(isFromResponse && take(part, withId()))) {
                rest = sum(rest, part);
            }
        }
        // An application may add one child's usage in pieces.
        if (rest == null || (parts.size() > 1 && take(rest, withCounts(rest))) || takeAsDeclared(rest)) {
            return with(ofChildren, ofChildren == null ? Kind.SHARED : Kind.CHILDREN);
        }
        return with(sum(rest, ofChildren), kindOfUnmatched(Tokens.of(rest)));
    }

    private Kind kindWithoutUsage() {
        if (answers.stream().anyMatch(answer -> (declared || hasSameId(answer)) && answer.isPricedOutbound())) {
            return Kind.SHARED;
        }
        // A call that generates text cannot be relaying an embedding. Treating it so would leave the text unbilled.
        boolean wroteText = TEXT_OPERATIONS.contains(call.api().operation());
        if (answers.stream().anyMatch(answer -> hasSameId(answer) || mayBeIn(answer, wroteText))) {
            return Kind.CHILDREN;
        }
        return below.isWhole() ? Kind.OWN : Kind.MAYBE_CHILDREN;
    }

    private Kind kindOfUnmatched(Tokens rest) {
        List<Answer> overlapping = unclaimed.stream()
                .filter(answer -> mayBeIn(answer, rest.output > 0))
                .toList();
        // With relays=true and nothing to relay, only an answer that is still to come can change the verdict.
        boolean settled = declared ? !below.pending() : below.isWhole();
        if (overlapping.isEmpty() && ofChildren == null && settled) {
            return Kind.OWN;
        }
        return overlapping.stream().anyMatch(Answer::isPricedOutbound) ? Kind.MAYBE_SHARED : Kind.MAYBE_CHILDREN;
    }

    /** Whether the call's usage may include the answer's. The usage of generated text never includes an embedding's. */
    private static boolean mayBeIn(Answer answer, boolean text) {
        return answer.usage() != null && (!text || Tokens.of(answer.usage()).output > 0);
    }

    /**
     * Finds an unclaimed answer with the part's input and output counts. Failing that, finds a group whose counts add
     * up to them: the direct children, all answers that are not relays, or those of one deployment.
     */
    private List<Answer> withCounts(Counts part) {
        Tokens wanted = Tokens.of(part);
        // A part without tokens, such as seconds of audio, must equal an answer's usage in all counts.
        boolean hasTokens = !wanted.equals(Tokens.ZERO);
        for (Answer answer : unclaimed) {
            if (hasTokens ? wanted.equals(Tokens.of(answer.usage())) : part.equals(answer.usage())) {
                return List.of(answer);
            }
        }
        List<Answer> counted =
                unclaimed.stream().filter(answer -> answer.usage() != null).toList();
        List<Answer> work = counted.stream()
                .filter(answer -> answer.kind() != Answer.Kind.REPEAT)
                .toList();
        return Stream.concat(
                        Stream.of(counted.stream().filter(this::isDirect).toList(), work),
                        work.stream()
                                .collect(groupingBy(answer -> answer.origin().deployment()))
                                .values()
                                .stream())
                .filter(group -> hasTokens && wanted.equals(Tokens.of(group)))
                .findFirst()
                .orElse(List.of());
    }

    /** Finds the answer with the call's response id. One with neither counts nor a price is skipped, since it bills nothing. */
    private List<Answer> withId() {
        return unclaimed.stream()
                .filter(answer -> hasSameId(answer) && (answer.usage() != null || answer.unpriced() == null))
                .limit(1)
                .toList();
    }

    private boolean take(Counts part, List<Answer> found) {
        if (found.isEmpty()) {
            return false;
        }
        if (found.stream().allMatch(Answer::outbound)) {
            found.forEach(answer -> unpricedBelow = sum(unpricedBelow, answer.unpriced()));
        } else {
            ofChildren = sum(ofChildren, part);
        }
        Set<Answer> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        taken.addAll(found);
        unclaimed.removeIf(taken::contains);
        below.claimed().addAll(found);
        return true;
    }

    /**
     * With relays=true, treats the unmatched usage as relayed. It does not if no child has or may have usage, since
     * nobody would then be billed for it.
     */
    private boolean takeAsDeclared(Counts rest) {
        List<Answer> counted =
                answers.stream().filter(answer -> answer.usage() != null).toList();

        if (!declared || (counted.isEmpty() && (call.api().background() || !below.partial()))) {
            return false;
        }
        if (counted.stream().noneMatch(Answer::outbound)) {
            ofChildren = sum(ofChildren, rest);
        } else if (counted.stream().noneMatch(Answer::isPricedOutbound)) {
            unpricedBelow = sum(unpricedBelow, rest);
        }
        return true;
    }

    private Charges with(@Nullable Counts usage, Kind kind) {
        boolean plain = kind == Kind.OWN && Objects.equals(usage, charges.usage());
        return charges.withUsage(usage).with(plain ? null : new Relayed(kind, unpricedBelow));
    }

    private boolean hasSameId(Answer answer) {
        String id = requireNonNullElse(call.response().id(), "");
        return !id.isEmpty() && id.equals(answer.id());
    }

    private boolean isDirect(Answer answer) {
        return call.position().spanId().equals(answer.origin().parent());
    }

    static @Nullable Counts sum(@Nullable Counts first, @Nullable Counts second) {
        return first == null || second == null ? (first == null ? second : first) : first.plus(second);
    }
}
