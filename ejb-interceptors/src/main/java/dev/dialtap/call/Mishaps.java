package dev.dialtap.call;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.wire.ResponseSummary;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** What went wrong with a call outside its status and body. Not thread-safe. */
final class Mishaps {
    private static final int MOST_WRAPPERS = 8;

    private @Nullable Outcome first;
    private @Nullable String thrownByResource;

    /** The first mishap counts: what follows is usually its consequence. */
    void add(Outcome outcome) {
        if (first == null) {
            first = outcome;
        }
    }

    /** Such an exception may yet be mapped to any answer, so it only explains a server error. */
    void resourceThrew(Throwable exception) {
        thrownByResource = typeOf(exception);
    }

    Outcome outcome(int status, ResponseSummary body) {
        if (body.errorType() != null || body.ending() == ResponseSummary.Ending.FAILED) {
            return Outcome.of(status, body);
        }
        if (status >= 500 && thrownByResource != null) {
            return Outcome.failed(thrownByResource);
        }
        return first != null ? first : Outcome.of(status, body);
    }

    static String typeOf(Throwable exception) {
        Throwable shown = exception;
        for (int depth = 0;
                depth < MOST_WRAPPERS && (shown instanceof CompletionException || shown instanceof ExecutionException);
                depth++) {
            shown = requireNonNullElse(shown.getCause(), shown);
        }
        return shown.getClass().getName();
    }
}
