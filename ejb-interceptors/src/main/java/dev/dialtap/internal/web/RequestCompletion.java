package dev.dialtap.internal.web;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.call.Call;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.FileNotFoundException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Finishes a request's call at its last byte: when the filters return, after an error page, or asynchronously. */
final class RequestCompletion implements AsyncListener {
    private static final Duration WAIT_FOR_ERROR_PAGE = Duration.ofSeconds(2);

    private final RequestScope scope;
    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final RequestSpan span;
    // An exception that escaped the filter chain, and that the container has not yet responded to.
    private volatile @Nullable Throwable escaped;
    private volatile Stage stage = Stage.RUNNING;

    private enum Stage {
        RUNNING,
        /** The current asynchronous cycle has timed out. */
        TIMED_OUT,
        /** An exception has left the filters, and the container may run an error page for it. */
        AWAITING_ERROR_PAGE,
        IN_ERROR_PAGE
    }

    RequestCompletion(RequestScope scope, HttpServletRequest request, HttpServletResponse response, RequestSpan span) {
        this.scope = scope;
        this.request = request;
        this.response = response;
        this.span = span;
    }

    /**
     * Records the servlet's exception. Unless the response is committed, a filter may still turn it into any response.
     */
    void servletThrew(Throwable exception) {
        Call call = scope.call();
        if (call == null) {
            return;
        }
        if (response.isCommitted()) {
            call.failed(causeOf(exception));
        } else {
            call.resourceThrew(causeOf(exception));
            scope.responseCapture().letFiltersReplace();
        }
        if (request.getDispatcherType() == DispatcherType.REQUEST) {
            span.endContainerSpan();
        }
    }

    void filtersReturned() {
        if (!request.isAsyncStarted()) {
            scope.stopAwaitingRest();
        }
        if (scope.call() != null) {
            scope.beforeResponse();
            if (!listenIfAsynchronous()) {
                finish(response.getStatus());
            }
        }
    }

    void filtersThrew(Throwable exception) {
        scope.stopAwaitingRest();
        Call call = scope.call();
        if (call == null) {
            return;
        }
        call.failed(causeOf(exception));
        scope.beforeResponse();
        if (!response.isCommitted()) {
            scope.responseCapture().discard();
        }
        if (listenIfAsynchronous()) {
            return;
        }
        if (response.isCommitted()) {
            finish(response.getStatus());
            return;
        }
        escaped = exception;
        stage = Stage.AWAITING_ERROR_PAGE;
        call.responseBody().end();
        // After some exceptions, such as an IOException, Liberty never calls requestDestroyed.
        scope.context().scheduler().after(WAIT_FOR_ERROR_PAGE, () -> {
            if (stage == Stage.AWAITING_ERROR_PAGE) {
                finish(statusOf(exception));
            }
        });
    }

    void errorPageBegins() {
        if (stage == Stage.AWAITING_ERROR_PAGE) {
            stage = Stage.IN_ERROR_PAGE;
        }
        if (!response.isCommitted()) {
            scope.responseCapture().discard();
        }
    }

    /**
     * Finishes the call after an exception's error page. A {@code sendError} page runs inside the filters, so their
     * return finishes it.
     */
    void errorPageEnded() {
        if (stage == Stage.IN_ERROR_PAGE) {
            finish(response.getStatus());
        }
    }

    /** The container has finished the request. Liberty can be configured to report that before the error page runs. */
    void requestDestroyed() {
        Throwable exception = escaped;
        if (exception != null) {
            boolean answered =
                    response.isCommitted() || request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) != null;
            finish(answered ? response.getStatus() : statusOf(exception));
        }
    }

    @Override
    public void onComplete(AsyncEvent event) {
        finish(response.getStatus());
    }

    @Override
    public void onError(AsyncEvent event) {
        Call call = scope.call();
        if (call != null && event.getThrowable() != null) {
            call.failed(causeOf(event.getThrowable()));
        }
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        timedOut();
    }

    /**
     * Marks a begun response as timed out, once for each asynchronous cycle. It runs before the application's listeners
     * can respond.
     */
    void timedOut() {
        Call call = scope.call();
        // A response that has not begun is judged by its status: the container's error, or whatever a timeout handler
        // sends.
        if (stage != Stage.TIMED_OUT && call != null && scope.responseCapture().hasBegun()) {
            call.handle().failed("timeout");
        }
        stage = Stage.TIMED_OUT;
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
        stage = Stage.RUNNING;
        event.getAsyncContext().addListener(this);
    }

    private boolean listenIfAsynchronous() {
        try {
            if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(this);
                return true;
            }
        } catch (IllegalStateException completedMeanwhile) {
            // Another thread has just ended the request, so there is nothing to wait for.
        }
        return false;
    }

    private void finish(int status) {
        Call call = scope.call();
        if (call != null) {
            scope.responseCapture().flush();
            call.finish(status);
            call.span().release();
        }
    }

    /** Liberty signals a path that no servlet serves with an exception. */
    private static int statusOf(Throwable escaped) {
        return escaped instanceof FileNotFoundException ? 404 : 500;
    }

    private static Throwable causeOf(Throwable exception) {
        return exception instanceof ServletException ? requireNonNullElse(exception.getCause(), exception) : exception;
    }
}
