package dev.dialtap.internal.web;

import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.call.ThreadContext;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;

/**
 * An {@code AsyncContext} that returns the tees in place of the container's unwrapped request and response, which
 * {@code startAsync()} without arguments would expose. Passing the tees to {@code startAsync} instead would change
 * where a dispatch goes.
 */
record TeeAsyncContext(AsyncContext original, RequestScope scope) implements AsyncContext {
    @Override
    public ServletRequest getRequest() {
        return scope.teeOf(original.getRequest());
    }

    @Override
    public ServletResponse getResponse() {
        return scope.teeOf(original.getResponse());
    }

    @Override
    public boolean hasOriginalRequestAndResponse() {
        return getRequest() == scope.request() && getResponse() == scope.response();
    }

    @Override
    public void start(Runnable task) {
        original.start(() -> {
            try (OutboundCalls.Scope entered = ThreadContext.enter(scope.call())) {
                task.run();
            }
        });
    }

    @Override
    public void addListener(AsyncListener listener) {
        original.addListener(new Listener(listener, scope));
    }

    @Override
    public void addListener(AsyncListener listener, ServletRequest request, ServletResponse response) {
        original.addListener(new Listener(listener, scope), request, response);
    }

    @Override
    public void dispatch() {
        original.dispatch();
    }

    @Override
    public void dispatch(String path) {
        original.dispatch(path);
    }

    @Override
    public void dispatch(ServletContext context, String path) {
        original.dispatch(context, path);
    }

    @Override
    public void complete() {
        original.complete();
    }

    @Override
    public <T extends AsyncListener> T createListener(Class<T> type) throws ServletException {
        return original.createListener(type);
    }

    @Override
    public void setTimeout(long millis) {
        original.setTimeout(millis);
    }

    @Override
    public long getTimeout() {
        return original.getTimeout();
    }

    /** Gives the application's listener the tees too, since a timeout handler writes through its event's context. */
    private record Listener(AsyncListener next, RequestScope scope) implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) throws IOException {
            next.onComplete(withTees(event));
        }

        @Override
        public void onTimeout(AsyncEvent event) throws IOException {
            scope.completion().timedOut();
            next.onTimeout(withTees(event));
        }

        @Override
        public void onError(AsyncEvent event) throws IOException {
            next.onError(withTees(event));
        }

        @Override
        public void onStartAsync(AsyncEvent event) throws IOException {
            next.onStartAsync(withTees(event));
        }

        private AsyncEvent withTees(AsyncEvent event) {
            return new AsyncEvent(
                    scope.teeOf(event.getAsyncContext()),
                    scope.teeOf(event.getSuppliedRequest()),
                    scope.teeOf(event.getSuppliedResponse()),
                    event.getThrowable());
        }
    }
}
