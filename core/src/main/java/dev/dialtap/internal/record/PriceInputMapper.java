package dev.dialtap.internal.record;

import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.billing.PriceInput.Activity;
import dev.dialtap.internal.billing.PriceInput.Api;
import dev.dialtap.internal.billing.PriceInput.Position;
import dev.dialtap.internal.billing.PriceInput.StreamEnd;
import dev.dialtap.internal.billing.PriceInput.Target;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes from a call the facts that pricing needs. */
public final class PriceInputMapper {
    /** These statuses mean that a proxy gave up waiting, which does not stop the model. */
    private static final Set<Integer> TIMEOUTS = Set.of(504, 524);

    private static final Set<String> LOST_ANSWERS = Set.of("job_expired", "upstream_broken");

    private PriceInputMapper() {}

    /** The pricing input of an open call, as if it had succeeded with the response read so far. */
    public static PriceInput ofOpenCall(Target target, @Nullable LlmCall llm, Position position) {
        Target bounded =
                new Target(EntryBounds.boundName(target.deployment()), target.upstreamUri(), target.time(), null);
        return new PriceInput(
                bounded,
                api(llm),
                response(llm, Outcome.COMPLETED),
                activity(llm, 200, Outcome.COMPLETED),
                position,
                () -> Counts.NONE);
    }

    static PriceInput of(CallRecord call) {
        Outcome outcome = call.response().outcome();
        return new PriceInput(
                new Target(
                        call.deployment(), call.upstream().uri(), call.request().time(), null),
                api(call.llm()),
                response(call.llm(), outcome),
                activity(call.llm(), call.response().status(), outcome),
                new Position(
                        call.trace().spanId(),
                        call.trace().parentSpanId(),
                        call.request().outbound()),
                () -> CharacterCounter.count(call));
    }

    private static Api api(@Nullable LlmCall llm) {
        return llm == null
                ? Api.NONE
                : new Api(
                        llm.api(), llm.vendor(), llm.operation(), llm.request().model(), llm.asksForBackgroundJob());
    }

    private static PriceInput.Response response(@Nullable LlmCall llm, Outcome outcome) {
        ResponseMetadata answer = llm == null ? ResponseMetadata.NONE : llm.answer();
        return new PriceInput.Response(
                answer.id(),
                answer.model(),
                answer.usage(),
                answer.billing(),
                answer.stream() ? streamEnd(answer, outcome) : StreamEnd.WHOLE,
                outcome.status() == Outcome.Status.FAILED);
    }

    private static StreamEnd streamEnd(ResponseMetadata stream, Outcome outcome) {
        return switch (stream.ending()) {
            case BROKEN_OFF, UNREAD -> StreamEnd.BROKEN;
            // The Responses API's own failure event carries the final usage.
            case FAILED -> "failed".equals(stream.status()) ? StreamEnd.EARLY : StreamEnd.BROKEN;
            case COMPLETED, INCOMPLETE, PENDING, EMPTY ->
                outcome.status() == Outcome.Status.ABORTED ? StreamEnd.EARLY : StreamEnd.WHOLE;
        };
    }

    private static Activity activity(@Nullable LlmCall llm, int status, Outcome outcome) {
        if (llm == null || llm.kind() != Route.Kind.GENERATE) {
            return llm != null && llm.kind() == Route.Kind.FETCH ? Activity.FETCHED : Activity.NONE;
        }
        if (llm.backgroundJobId(status) != null) {
            return Activity.STARTED_JOB;
        }
        boolean worked = Outcome.isSuccess(status)
                ? llm.answer().stream() || llm.answer().ending() != ResponseMetadata.Ending.FAILED
                : outcome.status() == Outcome.Status.ABORTED
                        || TIMEOUTS.contains(status)
                        || (outcome.errorType() != null && LOST_ANSWERS.contains(outcome.errorType()));
        return worked ? Activity.WORKED : Activity.REFUSED;
    }
}
