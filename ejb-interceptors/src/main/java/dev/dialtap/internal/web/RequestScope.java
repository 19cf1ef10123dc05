package dev.dialtap.internal.web;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.CallContext;
import dev.dialtap.internal.call.RequestInfo;
import dev.dialtap.internal.call.RequestPaths;
import dev.dialtap.internal.call.ThreadContext;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.batch.BatchCapture;
import dev.dialtap.internal.runtime.ModuleRuntime;
import dev.dialtap.internal.telemetry.ServerRequest;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.security.Principal;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One HTTP request, through all its dispatches. It becomes a call if it is for an LLM API or for Jakarta REST. */
final class RequestScope {
    static final String ATTRIBUTE = RequestScope.class.getName();

    private final ModuleRuntime runtime;
    private final CallContext context;
    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final String path;
    private final ServerRequest masked;
    private final RequestSpan span;
    private final TeeRequest teeRequest;
    private final TeeResponse teeResponse;
    private final RequestCapture requestCapture = new RequestCapture();
    private final ResponseCapture responseCapture = new ResponseCapture(this);
    private final RequestCompletion completion;
    private volatile Stage stage = Stage.UNDECIDED;
    private volatile @Nullable Call call;
    private volatile @Nullable Principal identified;
    private volatile @Nullable TeeAsyncContext asyncContext;

    /** How far the request has come. It may skip stages. */
    private enum Stage {
        /** No call is open. One still opens if the request is dispatched to Jakarta REST. */
        UNDECIDED,
        /** No call is open yet, because Jakarta REST will route the request by a path other than the servlet's. */
        AWAITING_REST,
        /** The path is also used by non-LLM APIs, so the call gets an entry only if its bodies match an LLM API. */
        PROVISIONAL,
        /** The call is open, unless the settings exclude the request. */
        DECIDED,
        /** Jakarta REST's filters have run, so the caller is final. */
        IDENTIFIED,
        /** Jakarta REST has written its whole response, and its servlet is about to return. */
        ENTITY_WRITTEN;

        boolean isBefore(Stage other) {
            return compareTo(other) < 0;
        }
    }

    private RequestScope(ModuleRuntime runtime, HttpServletRequest request, HttpServletResponse response) {
        this.runtime = runtime;
        this.request = request;
        this.response = response;
        context = runtime.calls().context();
        // This is the container's own reading of the path, with dot segments resolved.
        path = RequestPaths.withoutParameters(
                request.getContextPath() + request.getServletPath() + requireNonNullElse(request.getPathInfo(), ""));
        String query = request.getQueryString();
        masked = new ServerRequest(
                request.getMethod(),
                context.capture().maskUri(request.getRequestURI()),
                query == null ? null : context.capture().maskQuery(query),
                request.getHeader("traceparent"),
                context.clock().wall().instant());
        TraceHeadersResponse withHeaders =
                runtime.settings().tracing().responseTraceHeaders() ? new TraceHeadersResponse(response) : null;
        span = new RequestSpan(context.recording().spans(), masked, request, withHeaders);
        teeRequest = new TeeRequest(request, this, TeePosition.CONTAINER);
        teeResponse = new TeeResponse(withHeaders == null ? response : withHeaders, this, TeePosition.CONTAINER);
        completion = new RequestCompletion(this, request, response, span);
    }

    static RequestScope begin(
            ModuleRuntime runtime, HttpServletRequest request, HttpServletResponse response, boolean forRest) {
        RequestScope scope = new RequestScope(runtime, request, response);
        request.setAttribute(ATTRIBUTE, scope);
        Route route = forRest ? null : scope.context.reading().protocols().route(request.getMethod(), scope.path);
        if (forRest && !scope.restAgreesOnPath()) {
            scope.stage = Stage.AWAITING_REST;
        } else if (forRest || (route != null && !route.tentative())) {
            scope.open(Stage.DECIDED, scope.path, scope.masked.path());
        } else if (route != null && (request.getMethod().equals("POST") || BatchCapture.isBatchCall(route))) {
            scope.open(Stage.PROVISIONAL, scope.path, scope.masked.path());
        }
        return scope;
    }

    static @Nullable RequestScope of(ServletRequest request) {
        return request.getAttribute(ATTRIBUTE) instanceof RequestScope scope ? scope : null;
    }

    /** The call of the scope in a request's {@link #ATTRIBUTE}; null if there is no scope or no call. */
    static @Nullable Call callOf(@Nullable Object attribute) {
        return attribute instanceof RequestScope scope ? scope.call : null;
    }

    @Nullable
    Call call() {
        return call;
    }

    /** Whether the request has a call, or will have one once Jakarta REST has resolved its path. */
    boolean expectsCall() {
        return call != null || stage == Stage.AWAITING_REST;
    }

    HttpServletRequest request() {
        return teeRequest;
    }

    TeeResponse response() {
        return teeResponse;
    }

    CallContext context() {
        return context;
    }

    RequestCapture requestCapture() {
        return requestCapture;
    }

    ResponseCapture responseCapture() {
        return responseCapture;
    }

    RequestCompletion completion() {
        return completion;
    }

    /** Replaces the container's own request with the tee. Any other request already wraps the tee. */
    ServletRequest teeOf(ServletRequest given) {
        return given == request ? teeRequest : given;
    }

    ServletResponse teeOf(ServletResponse given) {
        return given == response ? teeResponse : given;
    }

    AsyncContext teeOf(AsyncContext given) {
        TeeAsyncContext known = asyncContext;
        if (given instanceof TeeAsyncContext) {
            return given;
        }
        if (known == null || known.original() != given) {
            known = new TeeAsyncContext(given, this);
            asyncContext = known;
        }
        return known;
    }

    /** Opens the call, if it is not open yet, at the path that Jakarta REST routes by. */
    void restReached(UriInfo uri) {
        if (stage == Stage.PROVISIONAL) {
            stage = Stage.DECIDED;
        } else if (stage.isBefore(Stage.PROVISIONAL)) {
            context.faults().guard("opening a call", () -> {
                if (restAgreesOnPath()) {
                    open(Stage.DECIDED, path, masked.path());
                } else {
                    open(
                            Stage.DECIDED,
                            RestPaths.join(request, uri.getPathSegments()),
                            context.capture().maskUri(RestPaths.join(request, uri.getPathSegments(false))));
                }
            });
            // FirstFilter restores the thread's context when this dispatch returns.
            OutboundCalls.Scope unused = ThreadContext.enter(call);
        }
    }

    /** Opens the call at the servlet's path, because a filter is responding and Jakarta REST will not be reached. */
    void stopAwaitingRest() {
        if (stage == Stage.AWAITING_REST) {
            open(Stage.DECIDED, path, masked.path());
        }
    }

    /** The application's filters have let the request through, and may have authenticated the caller. */
    void servletReached(HttpServletRequest filtered) {
        context.faults().guard("finding a request's span", () -> {
            span.takeContainerSpan();
            if (call != null) {
                call.span();
            }
        });
        identify(filtered::getUserPrincipal, filtered::isUserInRole);
    }

    /**
     * Notes that Jakarta REST has written an entity, so that {@link TeeResponse} can recognise Liberty's next flush
     * without a stack lookup. Unless the request is asynchronous or dispatched, the servlet returns next.
     *
     * @param servlets the response that the servlet was given, or a proxy of it
     */
    void entityWritten(HttpServletResponse servlets) {
        context.faults().guard("observing a call", () -> {
            if (!request.isAsyncStarted()
                    && request.getDispatcherType() == DispatcherType.REQUEST
                    && servlets.equals(teeResponse)) {
                stage = Stage.ENTITY_WRITTEN;
            }
        });
    }

    /**
     * Returns and clears the note that {@link #entityWritten} made. It is set only until the servlet returns, and only
     * if no filter has wrapped the tee.
     */
    boolean takeEntityWritten() {
        boolean written = stage == Stage.ENTITY_WRITTEN;
        if (written) {
            stage = Stage.IDENTIFIED;
        }
        return written;
    }

    /** Sets the trace headers, because the response is about to be committed. */
    void beforeResponse() {
        Call open = call;
        if (open != null && span.lacksHeaders()) {
            context.faults().guard("setting trace headers", () -> span.setHeaders(open.span()));
        }
    }

    /** Records the caller that Jakarta REST knows, only once, since the request may change threads later. */
    void identifyFinally(Supplier<SecurityContext> security) {
        if (call != null && stage.isBefore(Stage.IDENTIFIED)) {
            stage = Stage.IDENTIFIED;
            identify(
                    () -> security.get().getUserPrincipal(),
                    role -> security.get().isUserInRole(role));
        }
    }

    private void identify(Supplier<@Nullable Principal> principal, Predicate<String> inRole) {
        Call open = call;
        if (open != null) {
            open.identify(() -> claimsIfNew(principal.get()), inRole);
        }
    }

    private @Nullable Map<String, ?> claimsIfNew(@Nullable Principal caller) {
        if (caller == null || caller == identified) {
            return null;
        }
        identified = caller;
        return PrincipalClaims.of(caller);
    }

    private boolean restAgreesOnPath() {
        return RestPaths.agree(request.getRequestURL().toString(), request.getRequestURI());
    }

    /** Opens the call, unless the request gets no entry. */
    private void open(Stage next, String routedPath, String loggedPath) {
        stage = next;
        context.faults().guard("opening a call", () -> openIfCovered(routedPath, loggedPath));
    }

    private void openIfCovered(String routedPath, String loggedPath) {
        String method = masked.method();
        boolean preflight = method.equals("OPTIONS") && request.getHeader("Access-Control-Request-Method") != null;
        if (preflight || !context.capture().covers(method, routedPath)) {
            return;
        }
        RequestInfo info = new RequestInfo(
                request.getProtocol(),
                method,
                masked.query() == null ? loggedPath : loggedPath + "?" + masked.query(),
                routedPath,
                request.getContentLengthLong(),
                context.capture().headers(new ServletHeaders(request)));
        Call opened = runtime.calls().open(info, span::ofCall, () -> stage == Stage.PROVISIONAL);
        call = opened;
        if (span.isServletReached()) {
            opened.span();
        }

        identify(request::getUserPrincipal, request::isUserInRole);
    }
}
