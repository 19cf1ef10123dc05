package dev.dialtap.langchain4j;

import dev.dialtap.api.OutboundCalls;
import dev.langchain4j.http.client.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Passes a failed asynchronous request's origin on to its retry. LangChain4j rebuilds the request on its own thread, so
 * the two can be matched only by content. Thread-safe.
 */
final class FailedAttempts {
    static final int MAX_KEPT = 1024;
    // LangChain4j waits less than this before each of its first twelve retries.
    static final Duration KEPT_FOR = Duration.ofMinutes(1);

    private final InstantSource clock;
    private final Deque<Failed> oldestFirst = new ArrayDeque<>();

    /** A failed request, kept as a hash so that no prompt is held. A hash collision yields no origin. */
    private record Failed(int request, OutboundCalls.Origin origin, Instant at) {}

    FailedAttempts(InstantSource clock) {
        this.clock = clock;
    }

    synchronized void add(HttpRequest request, OutboundCalls.Origin origin) {
        forgetOld();
        if (oldestFirst.size() == MAX_KEPT) {
            oldestFirst.removeFirst();
        }
        oldestFirst.addLast(new Failed(hash(request), origin, clock.instant()));
    }

    /**
     * The origin of the attempt that this thread is retrying. Empty if it is not retrying, or if two equal requests
     * have failed.
     */
    synchronized Optional<OutboundCalls.Origin> originOfRetry(HttpRequest request) {
        forgetOld();
        if (oldestFirst.isEmpty()) {
            return Optional.empty();
        }
        int hash = hash(request);
        List<Failed> same =
                oldestFirst.stream().filter(failed -> failed.request() == hash).toList();
        if (same.size() != 1 || !isRetrying()) {
            return Optional.empty();
        }
        oldestFirst.remove(same.get(0));
        return Optional.of(same.get(0).origin());
    }

    private void forgetOld() {
        Instant limit = clock.instant().minus(KEPT_FOR);
        while (!oldestFirst.isEmpty() && oldestFirst.getFirst().at().isBefore(limit)) {
            oldestFirst.removeFirst();
        }
    }

    /**
     * Whether this thread runs a retry. LangChain4j starts the first attempt from {@code withRetryAsync} and later ones
     * from a timer's lambda, so the stack tells them apart.
     */
    private static boolean isRetrying() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(
                                frame -> frame.getClassName().startsWith("dev.langchain4j.internal.RetryUtils"))
                        .map(StackWalker.StackFrame::getMethodName)
                        .filter(method -> !method.equals("attemptAsync"))
                        .findFirst()
                        .filter(method -> method.startsWith("lambda$attemptAsync"))
                        .isPresent());
    }

    private static int hash(HttpRequest request) {
        return Objects.hash(request.url(), request.body(), request.formDataFields());
    }
}
