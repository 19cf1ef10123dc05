package dev.dialtap.web;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.call.ApiPaths;
import dev.dialtap.call.Arrival;
import dev.dialtap.call.Call;
import dev.dialtap.call.CallContext;
import dev.dialtap.call.CallSpan;
import dev.dialtap.call.ThreadCall;
import dev.dialtap.cdi.Tap;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.SecurityContext;
import java.io.FileNotFoundException;
import java.security.Principal;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request's passage through the filter. It becomes a call if it is for an LLM API or reaches Jakarta REST. */
final class Visit implements AsyncListener {
    static final String ATTRIBUTE = Visit.class.getName();

    private final Tap tap;
    private final CallContext context;
    private final HttpServletRequest request;
    private final String maskedPath;
    private final @Nullable String maskedQuery;
    private final CallSpan span;
    private final TeeRequest teeRequest;
    private final TeeResponse teeResponse;
    private final String path;
    private boolean considered;
    private volatile boolean finallyIdentified;
    private volatile @Nullable Call call;
    private volatile @Nullable Principal identified;

    private Visit(Tap tap, HttpServletRequest request, HttpServletResponse response) {
        this.tap = tap;
        this.request = request;
        context = tap.calls().context();
        maskedPath = context.capture().maskUri(request.getRequestURI());
        String query = request.getQueryString();
        maskedQuery = query == null ? null : context.capture().maskQuery(query);
        span = context.tracer().serverSpan(maskedPath, maskedQuery, request.getHeader("traceparent"));
        // The container's own reading of the path, with dot segments resolved.
        path = ApiPaths.withoutParameters(
                request.getContextPath() + request.getServletPath() + requireNonNullElse(request.getPathInfo(), ""));
        CallSpan.Ids ids = tap.settings().tracing().responseTraceHeaders() ? span.ids() : null;
        teeRequest = new TeeRequest(request, () -> call);
        teeResponse = new TeeResponse(ids == null ? response : new TraceHeadersResponse(response, ids), () -> call);
    }

    static Visit begin(Tap tap, HttpServletRequest request, HttpServletResponse response) {
        Visit visit = new Visit(tap, request, response);
        request.setAttribute(ATTRIBUTE, visit);
        if (ApiPaths.api(visit.path) != null) {
            visit.admit();
        }
        return visit;
    }

    HttpServletRequest request() {
        return teeRequest;
    }

    HttpServletResponse response() {
        return teeResponse;
    }

    /** The call of the visit in a request's {@link #ATTRIBUTE}, if it has both. */
    static @Nullable Call callOf(@Nullable Object attribute) {
        return attribute instanceof Visit visit ? visit.call : null;
    }

    /** Opens the call, unless the request is one that gets no entry. Only the first time counts. */
    void admit() {
        if (!considered) {
            considered = true;
            context.faults().guard("opening a call", this::open);
        }
    }

    /** Takes the caller that Jakarta REST knows. Only the first time counts: later the request may be on another thread. */
    void identifyFinally(Supplier<SecurityContext> security) {
        if (!finallyIdentified) {
            finallyIdentified = true;
            identify(
                    () -> security.get().getUserPrincipal(),
                    role -> security.get().isUserInRole(role));
        }
    }

    private void identify(Supplier<@Nullable Principal> principal, Predicate<String> inRole) {
        Call open = call;
        if (open == null) {
            return;
        }
        try {
            Principal caller = principal.get();
            if (caller != null && caller != identified) {
                identified = caller;
                open.authenticated(
                        PrincipalClaims.of(caller),
                        context.capture().securedRoles().stream().anyMatch(inRole));
            }
        } catch (RuntimeException e) {
            open.secure();
            context.faults().report("identifying a caller", e);
        }
    }

    /** The filter chain has returned; the answer may still be to come. */
    void returned() {
        if (call == null) {
            return;
        }
        try {
            if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(this);
                return;
            }
        } catch (IllegalStateException completedMeanwhile) {
            // Another thread has just ended the request, so there is nothing to wait for.
        }
        finish(teeResponse.getStatus());
    }

    /** The container will answer the exception with a 500, if it can still answer, and never end the span. */
    void escaped(Throwable exception) {
        Call open = call;
        if (open != null) {
            Throwable cause = exception instanceof ServletException
                    ? requireNonNullElse(exception.getCause(), exception)
                    : exception;
            open.failed(cause);
            finish(teeResponse.isCommitted() ? teeResponse.getStatus() : statusOf(exception));
            span.end();
        }
    }

    @Override
    public void onComplete(AsyncEvent event) {
        finish(teeResponse.getStatus());
    }

    @Override
    public void onError(AsyncEvent event) {
        Call open = call;
        if (open != null && event.getThrowable() != null) {
            open.failed(event.getThrowable());
        }
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        Call open = call;
        // Before the answer has begun, a time-out shows in its status, or a handler still gives a good answer.
        if (open != null && teeResponse.hasBody()) {
            open.handle().failed("timeout");
        }
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
        event.getAsyncContext().addListener(this);
    }

    private void open() {
        String method = request.getMethod();
        boolean preflight = method.equals("OPTIONS") && request.getHeader("Access-Control-Request-Method") != null;
        if (preflight || !context.capture().covers(method, path)) {
            return;
        }
        String uri = maskedQuery == null ? maskedPath : maskedPath + "?" + maskedQuery;
        Arrival arrival = new Arrival(
                request.getProtocol(),
                method,
                uri,
                path,
                request.getContentLengthLong(),
                context.capture().headers(new ServletHeaders(request)));
        call = tap.calls().open(arrival, span);
        ThreadCall.swap(call);
        identify(request::getUserPrincipal, request::isUserInRole);
    }

    /** Liberty signals a path that no servlet serves with an exception. */
    private static int statusOf(Throwable escaped) {
        return escaped instanceof FileNotFoundException ? 404 : 500;
    }

    private void finish(int status) {
        Call open = call;
        if (open != null) {
            teeResponse.settle();
            open.finish(status);
        }
    }
}
