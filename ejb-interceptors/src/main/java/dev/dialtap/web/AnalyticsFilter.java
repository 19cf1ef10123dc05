package dev.dialtap.web;

import dev.dialtap.call.Call;
import dev.dialtap.call.ThreadCall;
import dev.dialtap.cdi.Tap;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sees each request from before Jakarta REST to its last byte: tees the bodies, and finishes the call. */
final class AnalyticsFilter implements Filter {
    private final Tap tap;

    AnalyticsFilter(Tap tap) {
        this.tap = tap;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Call outer = ThreadCall.swap(null);
        try {
            Visit visit = begin(request, response);
            if (visit == null) {
                chain.doFilter(request, response);
            } else {
                observe(visit, chain);
            }
        } finally {
            ThreadCall.swap(outer);
        }
    }

    private @Nullable Visit begin(ServletRequest request, ServletResponse response) {
        try {
            return request instanceof HttpServletRequest httpRequest
                            && response instanceof HttpServletResponse httpResponse
                    ? Visit.begin(tap, httpRequest, httpResponse)
                    : null;
        } catch (RuntimeException e) {
            tap.calls().context().faults().report("opening a call", e);
            return null;
        }
    }

    private static void observe(Visit visit, FilterChain chain) throws IOException, ServletException {
        try {
            chain.doFilter(visit.request(), visit.response());
        } catch (IOException | ServletException | RuntimeException | Error e) {
            visit.escaped(e);
            throw e;
        }
        visit.returned();
    }
}
