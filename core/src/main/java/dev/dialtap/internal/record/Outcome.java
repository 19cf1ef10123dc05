package dev.dialtap.internal.record;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.ResponseMetadata;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a call really ended, whatever its status line said.
 *
 * @param errorType for a failure, a provider's code, an exception class or the HTTP status; never a message
 */
public record Outcome(Status status, @Nullable String errorType) {
    public static final int SWITCHING_PROTOCOLS = 101;

    public static final Outcome COMPLETED = new Outcome(Status.COMPLETED, null);
    public static final Outcome INCOMPLETE = new Outcome(Status.INCOMPLETE, null);
    public static final Outcome ABORTED = new Outcome(Status.ABORTED, "client_disconnected");
    public static final Outcome CLOSED_EARLY = new Outcome(Status.ABORTED, "closed_early");
    public static final Outcome ABANDONED = new Outcome(Status.ABORTED, "idle_timeout");

    // An upstream may put prose or an echo of the prompt in its error code, so only a code-like value is kept.
    private static final Pattern CODE = Pattern.compile("[\\w.$:-]{1,256}");

    /** The values of {@code outcome.status}, which the log has in lower case. */
    public enum Status {
        COMPLETED,
        INCOMPLETE,
        FAILED,
        ABORTED
    }

    /** A failure, whose type is {@code _OTHER} unless it looks like a code. */
    public static Outcome failed(@Nullable String errorType) {
        return new Outcome(
                Status.FAILED, errorType != null && CODE.matcher(errorType).matches() ? errorType : "_OTHER");
    }

    /** Whether the status is a success, or opens a WebSocket. */
    public static boolean isSuccess(int httpStatus) {
        return httpStatus / 100 == 2 || httpStatus == SWITCHING_PROTOCOLS;
    }

    /** The outcome that a status and a body show. */
    public static Outcome of(int httpStatus, ResponseMetadata body) {
        if (httpStatus >= 400) {
            return failed(requireNonNullElse(body.errorType(), Integer.toString(httpStatus)));
        }
        return switch (body.ending()) {
            case FAILED -> failed(body.errorType());
            case BROKEN_OFF -> failed("truncated_response");
            case EMPTY -> failed("empty_response");
            case INCOMPLETE -> INCOMPLETE;
            case COMPLETED, PENDING, UNREAD -> COMPLETED;
        };
    }
}
