package dev.dialtap.internal.billing;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.dialtap.internal.billing.usage.Counts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The usage that a call returned to its ancestors, which they may relay as their own. The component names are part of
 * the stored format.
 *
 * @param id the response's id
 * @param usage the counts as reported, no matter which entry is billed for them
 * @param unpriced the counts that no entry has a price for; null if the answer is priced
 */
public record Answer(
        Kind kind,
        @JsonUnwrapped Origin origin,
        @Nullable String id,
        @Nullable Counts usage,
        @Nullable Counts unpriced) {
    public enum Kind {
        /** A model's own work, as opposed to a relay of it. */
        WORK,
        /** The call relays other answers. */
        REPEAT,
        /** The call started a background job, whose usage a later fetch may report. */
        JOB,
        FETCH
    }

    /**
     * Which call gave the answer.
     *
     * @param parent the span id of that call's parent
     * @param outbound whether the usage is that of an outbound call, made within this process
     */
    public record Origin(String deployment, @Nullable String parent, boolean outbound) {}

    /** The answer of a priced call, or an empty list if an ancestor has nothing to relay. */
    public static List<Answer> of(PriceInput call, Charges priced, @Nullable Counts reported) {
        Relayed relayed = requireNonNullElse(priced.relayed(), Relayed.OWN);
        boolean repeats = relayed.kind() == Relayed.Kind.SHARED || relayed.kind() == Relayed.Kind.CHILDREN;
        boolean pendingJob = reported == null && call.activity() == PriceInput.Activity.STARTED_JOB;
        Kind kind = call.activity() == PriceInput.Activity.FETCHED
                ? Kind.FETCH
                : repeats ? Kind.REPEAT : pendingJob ? Kind.JOB : Kind.WORK;
        Counts usage = kind == Kind.FETCH ? call.response().usage() : reported;
        if (usage == null && kind != Kind.JOB && priced.ownPrice() == null && !priced.isFlagged()) {
            return List.of();
        }
        Counts unpriced = repeats ? relayed.unpricedBelow() : requireNonNullElse(usage, Counts.NONE);
        Origin origin = new Origin(
                requireNonNullElse(call.target().deployment(), ""),
                call.position().parentSpanId(),
                call.position().outbound() || relayed.kind().isOutbound());
        return List.of(
                new Answer(kind, origin, call.response().id(), usage, priced.ownPrice() == null ? unpriced : null));
    }

    /**
     * The answer of a descendant of which only the usage is known, as in a report or line that an earlier release
     * wrote.
     */
    public static Answer of(Charges.ModelUsage report) {
        return new Answer(Kind.WORK, new Origin(report.model(), null, false), null, report.usage(), null);
    }

    /** Gives each background job the usage that a fetch of it returned, and drops the fetches, which bill nothing. */
    static Stream<Answer> withJobsFetched(List<Answer> answers) {
        Map<@Nullable String, @Nullable Counts> fetched = new HashMap<>();
        answers.stream().filter(each -> each.kind == Kind.FETCH).forEach(each -> fetched.put(each.id, each.usage));
        return answers.stream()
                .filter(each -> each.kind != Kind.FETCH)
                .map(each -> each.kind == Kind.JOB && each.id != null ? each.with(fetched.get(each.id)) : each);
    }

    public boolean outbound() {
        return origin.outbound;
    }

    /**
     * A copy that is not outbound, for an ancestor that is linked through a per-call key and so reads it from the
     * store.
     */
    public Answer aboveKey() {
        return new Answer(kind, new Origin(origin.deployment, origin.parent, false), id, usage, unpriced);
    }

    /** Merges two answers that agree in kind and in being outbound, to keep a long list bounded. */
    public Answer plus(Answer other) {
        Origin shared = new Origin(
                origin.deployment.equals(other.origin.deployment) ? origin.deployment : "",
                Objects.equals(origin.parent, other.origin.parent) ? origin.parent : null,
                origin.outbound);
        return new Answer(kind, shared, null, Relay.sum(usage, other.usage), Relay.sum(unpriced, other.unpriced));
    }

    boolean isPricedOutbound() {
        return origin.outbound && unpriced == null;
    }

    private Answer with(@Nullable Counts counts) {
        return new Answer(kind, origin, id, counts, unpriced == null || counts == null ? unpriced : counts);
    }
}
