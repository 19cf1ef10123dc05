package dev.dialtap.internal.web;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * Runs after the application's filters. By then the container has started its span, and the bodies are as the servlet
 * sees them, not as a filter compresses, buffers or rewrites them.
 */
public final class LastFilter implements Filter {
    private final BodyWrappers wrappers = new BodyWrappers();

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        RequestScope scope = RequestScope.of(request);
        if (scope == null
                || !(request instanceof HttpServletRequest httpRequest)
                || !(response instanceof HttpServletResponse httpResponse)) {
            chain.doFilter(request, response);
            return;
        }
        scope.servletReached(httpRequest);
        // Add a second tee only if a filter's wrapper may change the body, because a servlet may cast the request to
        // that wrapper's class.
        boolean isCall = scope.expectsCall();
        try {
            chain.doFilter(
                    isCall && wrappers.mayChangeBody(request)
                            ? new TeeRequest(httpRequest, scope, TeePosition.SERVLET)
                            : request,
                    isCall && wrappers.mayChangeBody(response)
                            ? new TeeResponse(httpResponse, scope, TeePosition.SERVLET)
                            : response);
        } catch (IOException | ServletException | RuntimeException | Error e) {
            scope.completion().servletThrew(e);
            throw e;
        } finally {
            scope.takeEntityWritten();
        }
    }
}
