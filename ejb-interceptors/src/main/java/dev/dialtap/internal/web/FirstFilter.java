package dev.dialtap.internal.web;

import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.ThreadContext;
import dev.dialtap.internal.runtime.ModuleRuntime;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Opens and ends a request's call. It runs before the application's filters, so it also sees a response that one of
 * them sends.
 */
public final class FirstFilter implements Filter {
    private final ModuleRuntime runtime;
    private final RestServlets restServlets = new RestServlets();

    public FirstFilter(ModuleRuntime runtime) {
        this.runtime = runtime;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        boolean arriving = request.getDispatcherType() == DispatcherType.REQUEST;
        RequestScope scope = arriving ? begin(request, response) : RequestScope.of(request);
        // If an @Analytics method forwards the request, the forward stays in that method's call.
        Call dispatching = arriving ? null : ThreadContext.current().call();
        try (OutboundCalls.Scope entered =
                ThreadContext.enter(dispatching == null && scope != null ? scope.call() : dispatching)) {
            if (scope == null) {
                chain.doFilter(request, response);
            } else if (arriving) {
                observe(scope, chain);
            } else {
                resume(scope, request, response, chain);
            }
        }
    }

    private @Nullable RequestScope begin(ServletRequest request, ServletResponse response) {
        try {
            return request instanceof HttpServletRequest httpRequest
                            && response instanceof HttpServletResponse httpResponse
                    ? RequestScope.begin(runtime, httpRequest, httpResponse, restServlets.serve(httpRequest))
                    : null;
        } catch (RuntimeException | Error e) {
            runtime.calls().context().faults().report("opening a call", e);
            return null;
        }
    }

    private static void observe(RequestScope scope, FilterChain chain) throws IOException, ServletException {
        try {
            chain.doFilter(scope.request(), scope.response());
        } catch (IOException | ServletException | RuntimeException | Error e) {
            scope.completion().filtersThrew(e);
            throw e;
        }
        scope.completion().filtersReturned();
    }

    /** Reapplies the tees, since an asynchronous dispatch or error page may get the unwrapped request. */
    private static void resume(RequestScope scope, ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {

        switch (request.getDispatcherType()) {
            case ERROR -> {
                scope.completion().errorPageBegins();
                try {
                    chain.doFilter(scope.teeOf(request), scope.teeOf(response));
                } finally {
                    scope.completion().errorPageEnded();
                }
            }
            case FORWARD -> {
                chain.doFilter(request, response);
                if (response == scope.response() && !request.isAsyncStarted()) {
                    scope.response().closeAfterForward();
                }
            }
            default -> chain.doFilter(scope.teeOf(request), scope.teeOf(response));
        }
    }
}
