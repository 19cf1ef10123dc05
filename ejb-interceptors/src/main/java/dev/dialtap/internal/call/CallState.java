package dev.dialtap.internal.call;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.BudgetShare;
import dev.dialtap.internal.capture.CapturedHeaders;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.internal.record.Question;
import dev.dialtap.api.LlmApi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that is known of an open call, and how that becomes its result. Not thread-safe. */
final class CallState {
    final CallerAttribution attribution;
    final CallOverrides statements = new CallOverrides();
    final FailureTracker mishaps = new FailureTracker();

    private final CallContext context;
    private final RequestInfo arrival;
    private final Supplier<CallRecord.Trace> ids;
    private final Instant arrivedAt;
    private final long arrivedNanos;
    private @Nullable Route route;
    private @Nullable BodyCapture exchange;
    private RequestParameters request = RequestParameters.NONE;
    private @Nullable String modelOfAnswer;
    private @Nullable Long stoppedNanos;
    private boolean bodiesEnded;
    private boolean hasChildren;

    CallState(CallContext context, RequestInfo arrival, Supplier<CallRecord.Trace> ids, CallerAttribution attribution) {
        this.context = context;
        this.arrival = arrival;
        this.ids = ids;
        this.attribution = attribution;
        arrivedAt = context.clock().wall().instant();
        arrivedNanos = context.clock().nanos().getAsLong();
        route = RequestPaths.route(arrival.method(), arrival.path());
    }

    /** Names the API, unless bytes have already been read as another's. */
    void api(LlmApi api) {
        if (route != null && route.api() == api) {
            route = new Route(api, is(Route.Kind.OTHER) ? Route.Kind.GENERATE : route.kind(), route.model(), false);
        } else if (exchange == null) {
            boolean fetch =
                    api == LlmApi.OPENAI_RESPONSES && !arrival.method().equals("POST") && !arrival.isInvocation();
            route = new Route(api, fetch ? Route.Kind.FETCH : Route.Kind.GENERATE, null, false);
        }
    }

    /** The bodies; null unless this is an LLM call. */
    @Nullable
    BodyCapture exchange() {
        if (exchange == null && route != null && !bodiesEnded) {
            BudgetShare allowance = new BudgetShare(context.inFlight(), context.inFlightLimit());
            exchange = new BodyCapture(
                    route.api(),
                    context.capture().maxBodyBytes(),
                    arrival.contentLength(),
                    allowance,
                    this::elapsedNanos);
            enforcePrivacy();
        }
        return exchange;
    }

    @Nullable
    String responseId() {
        return exchange == null ? null : exchange.responseId();
    }

    void restartResponse() {
        if (exchange != null) {
            exchange.restartResponse();
        }
    }

    void restartRequest() {
        if (exchange != null) {
            exchange.restartRequest();
        }
    }

    void stopClock() {
        stoppedNanos = elapsedNanos();
    }

    void endRequest() {
        if (exchange != null) {
            request = exchange.request();
        }
    }

    void enforcePrivacy() {
        if (exchange != null && (attribution.isSecured() || !context.capture().collectsBodies())) {
            exchange.letBodiesGo();
        }
    }

    Question question() {
        return new Question(
                route == null || route.tentative() ? null : route,
                arrival.headers().sessionId(),
                request());
    }

    ParentContext handDown() {
        hasChildren = true;
        ParentContext above = attribution.ancestry();
        CapturedHeaders headers = attribution.headers();
        return new ParentContext(
                above == null ? ids.get().traceId() : above.rootTraceId(),
                ids.get().spanId(),
                CallPaths.path(above, deployment()),
                attribution.identity(),
                headers.chatId(),
                headers.jobTitle(),
                attribution.owner());
    }

    /** Ends the bodies. If reading them fails, the call still gets its entry. */
    CallResult finish(int status) {
        Duration total = Duration.ofNanos(Math.max(0, stoppedNanos != null ? stoppedNanos : elapsedNanos()));
        BodyCapture.Reading read = BodyCapture.Reading.NONE;
        BodyCapture bodies = exchange();
        if (bodies != null) {
            try {
                read = bodies.finish();
                if (bodies.isRequestOpaque()) {
                    modelOfAnswer = read.response().model();
                }
            } catch (RuntimeException | VirtualMachineError e) {
                context.faults().report("reading a body", e);
            }
        }
        dropExchange();
        if (route != null
                && route.tentative()
                && read.request().model() == null
                && !read.response().recognized()) {
            route = null;
            modelOfAnswer = null;
            read = BodyCapture.Reading.NONE;
        }
        request = read.request();
        Duration firstChunk = read.firstChunk();
        ResponseMetadata response = needsAnswer(status) || read.response().ending() != ResponseMetadata.Ending.EMPTY
                ? read.response()
                : read.response().withEnding(ResponseMetadata.Ending.UNREAD);
        ParentContext above = attribution.ancestry();
        CallRecord entry = new CallRecord(
                attribution.identity(),
                attribution.headers(),
                deployment(),
                above != null || hasChildren ? CallPaths.path(above, deployment()) : List.of(),
                CallPaths.parentDeployment(above),
                CallPaths.trace(ids.get(), above),
                new CallRecord.Request(arrival.protocol(), arrival.method(), arrival.uri(), arrivedAt),
                new CallRecord.Response(
                        status,
                        statements.upstreamUri,
                        mishaps.outcome(status, response),
                        total.toMillis(),
                        firstChunk == null ? null : firstChunk.toMillis()),
                is(Route.Kind.FETCH) || is(Route.Kind.COUNT_TOKENS)
                        ? Charges.unpriced(null)
                        : statements.usage.combinedWith(response),
                permitted(read.bodies(), status));
        return new CallResult(
                entry,
                route,
                attribution.owner(),
                request(),
                response,
                new CallResult.Timing(total, firstChunk, read.firstToken()),
                statements.upstream());
    }

    /** Stops reading the bodies for good. */
    void dropExchange() {
        bodiesEnded = true;
        if (exchange != null) {
            exchange.close();
            exchange = null;
        }
    }

    private Bodies permitted(Bodies captured, int status) {
        if (attribution.isSecured()) {
            return Bodies.Omitted.SECURED;
        }
        if (!context.capture().collectsBodies()) {
            return Bodies.Omitted.DISABLED;
        }
        return status >= 400 && !attribution.isKnown() ? Bodies.Omitted.UNAUTHENTICATED : captured;
    }

    @Nullable
    String deployment() {
        if (statements.deployment != null) {
            return statements.deployment;
        }
        String inPath = RequestPaths.deployment(arrival.path());
        if (inPath != null) {
            return inPath;
        }
        String asked = request().model();
        // Otherwise a caller could go unpriced by sending the request in a form that only the application reads.
        return asked != null ? asked : modelOfAnswer;
    }

    private RequestParameters request() {
        RequestParameters read = exchange == null ? request : exchange.requestSoFar();
        String inPath = route == null ? null : route.model();
        return inPath == null ? read : read.withModel(inPath);
    }

    /** Whether an empty body is a failure. An application that states usage answers in a way of its own. */
    private boolean needsAnswer(int status) {
        return status == 200 && is(Route.Kind.GENERATE) && !arrival.isInvocation() && statements.usage.isEmpty();
    }

    private boolean is(Route.Kind kind) {
        return route != null && route.kind() == kind;
    }

    private long elapsedNanos() {
        return context.clock().nanos().getAsLong() - arrivedNanos;
    }
}
