package dev.dialtap.call;

import dev.dialtap.api.LlmApi;
import dev.dialtap.capture.HeaderFacts;
import dev.dialtap.wire.RequestSummary;
import dev.dialtap.wire.ResponseSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that is known of an open call, and how that becomes its result. Not thread-safe. */
final class CallState {
    final Attribution attribution;
    final Statements statements = new Statements();
    final Mishaps mishaps = new Mishaps();

    private final CallContext context;
    private final Arrival arrival;
    private final Supplier<Entry.Trace> ids;
    private final Instant arrivedAt;
    private final long arrivedNanos;
    private @Nullable Route route;
    private @Nullable Exchange exchange;
    private RequestSummary request = RequestSummary.NONE;
    private @Nullable String modelOfAnswer;
    private @Nullable Long stoppedNanos;
    private boolean bodiesEnded;
    private boolean hasChildren;

    CallState(CallContext context, Arrival arrival, Supplier<Entry.Trace> ids, Attribution attribution) {
        this.context = context;
        this.arrival = arrival;
        this.ids = ids;
        this.attribution = attribution;
        arrivedAt = context.clock().wall().instant();
        arrivedNanos = context.clock().nanos().getAsLong();
        route = ApiPaths.route(arrival.method(), arrival.path());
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
    Exchange exchange() {
        if (exchange == null && route != null && !bodiesEnded) {
            Allowance allowance = new Allowance(context.inFlight(), context.inFlightLimit());
            exchange = new Exchange(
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

    Ancestry handDown() {
        hasChildren = true;
        Ancestry above = attribution.ancestry();
        HeaderFacts headers = attribution.headers();
        return new Ancestry(
                above == null ? ids.get().traceId() : above.rootTraceId(),
                ids.get().spanId(),
                Lineage.path(above, deployment()),
                attribution.identity(),
                headers.chatId(),
                headers.jobTitle(),
                attribution.owner());
    }

    /** Ends the bodies. If reading them fails, the call still gets its entry. */
    CallResult finish(int status) {
        Duration total = Duration.ofNanos(Math.max(0, stoppedNanos != null ? stoppedNanos : elapsedNanos()));
        Exchange.Reading read = Exchange.Reading.NONE;
        Exchange bodies = exchange();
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
            read = Exchange.Reading.NONE;
        }
        request = read.request();
        Duration firstChunk = read.firstChunk();
        ResponseSummary response = needsAnswer(status) || read.response().ending() != ResponseSummary.Ending.EMPTY
                ? read.response()
                : read.response().withEnding(ResponseSummary.Ending.UNREAD);
        Ancestry above = attribution.ancestry();
        Entry entry = new Entry(
                attribution.identity(),
                attribution.headers(),
                deployment(),
                above != null || hasChildren ? Lineage.path(above, deployment()) : List.of(),
                Lineage.parentDeployment(above),
                Lineage.trace(ids.get(), above),
                new Entry.Request(arrival.protocol(), arrival.method(), arrival.uri(), arrivedAt),
                new Entry.Response(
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
        String inPath = ApiPaths.deployment(arrival.path());
        if (inPath != null) {
            return inPath;
        }
        String asked = request().model();
        // Otherwise a caller could go unpriced by sending the request in a form that only the application reads.
        return asked != null ? asked : modelOfAnswer;
    }

    private RequestSummary request() {
        RequestSummary read = exchange == null ? request : exchange.requestSoFar();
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
