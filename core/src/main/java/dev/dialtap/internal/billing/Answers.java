package dev.dialtap.internal.billing;

import java.util.ArrayList;
import java.util.List;

/**
 * The answers of a call's descendants, as known when the call is priced.
 *
 * @param partial whether an answer may have been lost
 * @param pending whether answers may still come
 * @param claimed the answers that the call is already known to relay. {@link Relay} locks this list to change it
 */
public record Answers(List<Answer> all, boolean partial, boolean pending, List<Answer> claimed) {
    public static final Answers NONE = new Answers(List.of(), false, false, List.of());

    /** The same answers with none claimed, for judging the call's usage again. */
    public Answers unclaimed() {
        return new Answers(all, partial, pending, new ArrayList<>());
    }

    public boolean isEmpty() {
        return all.isEmpty() && isWhole();
    }

    /** Whether an outbound call has begun this job, and so is billed for it. */
    public boolean hasOutboundJob(String id) {
        return all.stream()
                .anyMatch(answer -> answer.kind() == Answer.Kind.JOB && answer.outbound() && id.equals(answer.id()));
    }

    boolean isWhole() {
        return !partial && !pending;
    }
}
