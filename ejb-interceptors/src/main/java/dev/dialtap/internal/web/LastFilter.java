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
 * Runs after the application's filters. Only here has the container started its span, and only here are the bodies as
 * the servlet sees them, before any filter compresses, buffers or rewrites them.
 */
public final class LastFilter implements Filter {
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
        try {
            chain.doFilter(
                    request instanceof TeeRequest ? request : new TeeRequest(httpRequest, scope, TeePosition.SERVLET),
                    response instanceof TeeResponse
                            ? response
                            : new TeeResponse(httpResponse, scope, TeePosition.SERVLET));
        } catch (IOException | ServletException | RuntimeException | Error e) {
            scope.completion().servletThrew(e);
            throw e;
        }
    }
}
