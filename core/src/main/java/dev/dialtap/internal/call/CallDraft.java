package dev.dialtap.internal.call;

import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.log.journal.OpenCall;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.Identity;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.internal.record.PriceInputMapper;
import dev.dialtap.internal.record.Timing;
import dev.dialtap.internal.record.batch.BatchCapture;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.SpanFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is known of an open call so far, from which its record is built. Not thread-safe. */
final class CallDraft {
    final CallerAttribution attribution;
    final CallOverrides overrides = new CallOverrides();
    final FailureTracker failures = new FailureTracker();

    BooleanSupplier provisional = () -> false;
    final BatchCapture batch;

    private final CallContext context;
    private final RequestInfo info;
    private final Supplier<CallRecord.Trace> ids;
    private final Instant arrivedAt;
    private final long arrivedNanos;
    private @Nullable Route route;
    private @Nullable Route routeIfUnread;
    private @Nullable BodyCapture capturedBodies;
    private RequestParameters request = RequestParameters.NONE;
    private @Nullable String modelOfAnswer;
    private @Nullable String relayedRequestId;
    private @Nullable String responseEncoding;
    private @Nullable Long stoppedNanos;
    private boolean captureStopped;
    private boolean hasChildren;

    CallDraft(CallContext context, RequestInfo info, Supplier<CallRecord.Trace> ids, CallerAttribution attribution) {
        this.context = context;
        this.info = info;
        this.ids = ids;
        this.attribution = attribution;
        arrivedAt = context.clock().wall().instant();
        arrivedNanos = context.clock().nanos().getAsLong();
        batch = context.recording().store().jobs().newBatchCapture();
        route = batch.attachTo(context.reading().protocols().route(info.line().method(), info.path()));
    }

    /**
     * Marks a call to a model vendor's host, so that it is flagged if it succeeds and no protocol parses it. WebSockets
     * are never parsed, even at a known path.
     */
    void flagIfUnread(Route unknownApi, boolean opensWebSocket) {
        routeIfUnread = unknownApi;
        route = route == null || opensWebSocket ? unknownApi : route;
    }

    /** Sets the API from a binding, unless the path names another API and its parser has already read bytes. */
    void bind(LlmProtocol protocol) {
        if (route != null && route.protocol().name().equals(protocol.name())) {
            route = route.as(is(Route.Kind.OTHER) ? Route.Kind.GENERATE : route.kind())
                    .provenBy(Route.Proof.PATH);
        } else if (capturedBodies == null || (route != null && route.tentative())) {
            dropCapture();
            route = protocol.boundRoute(
                    info.isInvocation() ? "POST" : info.line().method());
        }
    }

    /** The body capture, started on first use; null unless this is an LLM call. */
    private @Nullable BodyCapture capturedBodies() {
        if (capturedBodies == null && route != null && !captureStopped) {

            capturedBodies = new BodyCapture(
                    route.protocol(),
                    context.capture(),
                    info.contentLength(),
                    context.reading().newBudgetShare(),
                    this::elapsedNanos);
            enforcePrivacy();
        }
        return capturedBodies;
    }

    @Nullable
    String responseId() {
        return queryBodies(bodies -> Optional.ofNullable(bodies.responseId()), Optional.<String>empty())
                .orElse(null);
    }

    long responseEvents() {
        return queryBodies(BodyCapture::responseEvents, 0L);
    }

    /** Whether the request asks this application for a background job. */
    boolean asksForJob() {
        return !info.outbound()
                && is(Route.Kind.GENERATE)
                && Objects.equals(request().background(), true);
    }

    /** Whether the path alone does not prove that this is an LLM call, so that a body has yet to confirm it. */
    boolean isTentative() {
        return route != null && route.tentative();
    }

    CallSpan start(SpanFactory.PendingSpan span) {
        return route == null
                ? CallSpan.NONE
                : span.start(arrivedAt, LlmCall.of(route, request(), ResponseMetadata.NONE));
    }

    /** What pricing needs to know of the call so far. */
    PriceInput priceInputSoFar() {
        ResponseMetadata answer = queryBodies(BodyCapture::responseSoFar, ResponseMetadata.NONE);
        ParentContext parent = attribution.parentContext();
        return PriceInputMapper.ofOpenCall(
                new PriceInput.Target(
                        isTentative() ? request().model() : deployment(),
                        overrides.upstream().uri(),
                        arrivedAt,
                        null),
                route == null ? null : LlmCall.of(route, request(), answer),
                new PriceInput.Position("", parent == null ? null : parent.parentSpanId(), info.outbound()));
    }

    void requestBytes(byte[] bytes, int offset, int length, @Nullable String encoding) {
        feedBodies(length, bodies -> bodies.requestBytes(bytes, offset, length, encoding));
    }

    void responseBytes(byte[] bytes, int offset, int length) {
        feedBodies(length, bodies -> bodies.responseBytes(bytes, offset, length, responseEncoding));
    }

    private void feedBodies(int length, Consumer<BodyCapture> write) {
        try {
            BodyCapture bodies = capturedBodies();
            if (bodies != null && length > 0) {
                write.accept(bodies);
            }
        } catch (RuntimeException | Error e) {
            stopReading(e);
        }
    }

    void responseStarted(Function<String, @Nullable String> header) {
        responseEncoding = header.apply("Content-Encoding");
        responseHeaders(header);
    }

    /** Reads the vendor's response headers, for values such as token counts and its request id. */
    void responseHeaders(Function<String, @Nullable String> header) {
        if (route != null && relayedRequestId == null) {
            relayedRequestId = RequestIdHeaders.find(header);
        }
        BodyCapture bodies = capturedBodies();
        if (bodies != null) {
            bodies.responseHeaders(header);
        }
    }

    void restartResponse() {
        if (capturedBodies != null) {
            capturedBodies.restartResponse();
        }
    }

    void restartRequest() {
        if (capturedBodies != null) {
            capturedBodies.restartRequest();
        }
    }

    void stopClock() {
        stoppedNanos = elapsedNanos();
    }

    void endRequest() {
        request = queryBodies(BodyCapture::request, request);
    }

    void enforcePrivacy() {
        if (capturedBodies != null
                && (attribution.isSecured()
                        || BatchCapture.isBatchCall(route)
                        || (route != null && route.proof() == Route.Proof.STATUS)
                        || !context.capture().collectsBodies())) {
            capturedBodies.releaseBodies();
        }
    }

    /** Gives the span the attributes known so far, for the application's own log records. */
    void describeOn(CallSpan span) {
        LlmCall soFar = route == null || route.tentative() ? null : LlmCall.of(route, request(), ResponseMetadata.NONE);
        span.describe(info.headers().sessionId(), soFar);
    }

    ParentContext contextForChildren() {
        hasChildren = true;
        ParentContext above = attribution.parentContext();
        CapturedHeaders headers = attribution.headers();
        return new ParentContext(
                above == null ? ids.get().traceId() : above.rootTraceId(),
                ids.get().spanId(),
                CallPaths.path(above, deployment()),
                new ParentContext.Caller(
                        identity(), headers.chatId(), headers.jobTitle(), attribution.owner(), headers.tags()));
    }

    OpenCall forJournal(CallRecord.Trace own) {
        ParentContext parent = attribution.parentContext();
        String deployment = deployment();
        // The query's values are left out, because they may hold a prompt and the journal stores no content.
        return new OpenCall(
                requestLine()
                        .withUri(context.capture().withHarmlessQuery(info.line().uri())),
                CallPaths.trace(own, parent),
                identity(),
                attribution.headers(),
                new OpenCall.Deployment(
                        deployment,
                        parent == null ? List.of() : CallPaths.path(parent, deployment),
                        CallPaths.parentDeployment(parent)),
                route != null && is(Route.Kind.GENERATE) && !route.tentative()
                        ? route.protocol().name()
                        : null);
    }

    CallRecord finish(int status) {
        BodyCapture.Result read = finishBodies(status);
        ResponseMetadata answer = needsAnswer(status) || read.response().ending() != ResponseMetadata.Ending.EMPTY
                ? read.response()
                : read.response().withEnding(ResponseMetadata.Ending.UNREAD);
        boolean free = route != null && route.kind().isFree();
        ParentContext parent = attribution.parentContext();
        if (route != null && overrides.requestId == null) {
            overrides.requestId = relayedRequestId;
        }
        Outcome outcome = failures.outcome(status, answer);
        Bodies bodies = status < 300 && outcome.equals(Outcome.COMPLETED)
                ? read.bodies()
                : overrides.vendorKeys.maskInResponse(read.bodies());
        Charges charges = free ? Charges.unpriced(null) : overrides.usage.combinedWith(answer);
        // A rejected anonymous request without usage gets no default project. Otherwise a flood of them would get the
        // queue priority of known callers.
        boolean rejectedAnonymous = !info.outbound() && isUnauthenticated(status) && charges.usage() == null;
        CallRecord record = CallRecord.builder()
                .identity(rejectedAnonymous ? identity().withProject("") : identity())
                .headers(attribution.headers())
                .deployment(deployment())
                .executionPath(parent != null || hasChildren ? CallPaths.path(parent, deployment()) : List.of())
                .parentDeployment(CallPaths.parentDeployment(parent))
                .trace(CallPaths.trace(ids.get(), parent))
                .request(requestLine())
                .response(new CallRecord.Response(status, outcome, read.timing()))
                .charges(charges)
                .bodies(isUnauthenticated(status) ? Bodies.Omitted.UNAUTHENTICATED : bodies)
                .llm(route == null ? null : LlmCall.of(route, request(), answer))
                .upstream(overrides.upstream())
                .owner(attribution.owner())
                .build();
        return batch.finish(route, record, failures.isEmpty());
    }

    /**
     * Whether the call gets an entry. A provisional call that proved not to be an LLM call gets one only if billing or
     * a call tree needs it.
     */
    boolean deservesEntry(CallRecord finished) {
        return !provisional.getAsBoolean()
                || finished.llm() != null
                || finished.deployment() != null
                || finished.charges().usage() != null
                || !finished.executionPath().isEmpty();
    }

    /** Finishes parsing the bodies, and confirms or drops the route. A parser's failure does not cost the entry. */
    private BodyCapture.Result finishBodies(int status) {
        Duration total = Duration.ofNanos(Math.max(0, stoppedNanos != null ? stoppedNanos : elapsedNanos()));
        BodyCapture.Result read = BodyCapture.Result.empty(total);
        BodyCapture bodies = capturedBodies();
        if (bodies != null) {
            try {
                read = bodies.finish(total, status / 100 == 2);
                route = route == null ? null : bodies.answered(route);
                modelOfAnswer = bodies.isRequestOpaque() ? read.response().model() : null;
            } catch (RuntimeException | Error e) {
                context.faults().report("reading a body", e);
            }
        }
        stopCapturing();
        if (route != null
                && route.isConfirmed(read.request(), read.response(), isUnanswered(status, read.response()))) {
            route = route.provenBy(Route.Proof.PATH);
        } else if (route != null && routeIfUnread != null && Outcome.isSuccess(status)) {
            route = routeIfUnread.provenBy(Route.Proof.PATH);
            modelOfAnswer = null;
            read = new BodyCapture.Result(
                    read.request(), ResponseMetadata.NONE, Bodies.Omitted.UNKNOWN_API, new Timing(total, null, null));
        } else if (route != null) {
            route = null;
            modelOfAnswer = null;
            read = BodyCapture.Result.empty(total);
        }
        request = read.request();
        return read;
    }

    /**
     * Reads a value from the captured bodies. That may run a parser on the application's thread, so a failure is never
     * thrown: it stops the parsing and returns the fallback.
     */
    private <T> T queryBodies(Function<BodyCapture, T> question, T fallback) {
        try {
            return capturedBodies == null ? fallback : question.apply(capturedBodies);
        } catch (RuntimeException | Error e) {
            stopReading(e);
            return fallback;
        }
    }

    private void stopReading(Throwable cause) {
        stopCapturing();
        context.faults().report("reading a body", cause);
    }

    /** Forgets that this is an LLM call, so that an outbound call gets no entry. */
    void forgetApi() {
        stopCapturing();
        route = null;
    }

    /** Stops reading the bodies for good. */
    private void stopCapturing() {
        captureStopped = true;
        dropCapture();
    }

    private void dropCapture() {
        if (capturedBodies != null) {
            capturedBodies.close();
            capturedBodies = null;
        }
    }

    @Nullable
    String deployment() {
        if (overrides.deployment != null) {
            return overrides.deployment;
        }
        String inPath = RequestPaths.deployment(info.path());
        if (inPath != null) {
            return inPath;
        }
        if (route != null && route.proof() == Route.Proof.ANSWER) {
            return null;
        }
        String asked = request().model();
        // Fall back on the response's model, or a caller could avoid billing with a request that only the application
        // can parse.
        return asked != null ? asked : modelOfAnswer;
    }

    private Identity identity() {
        return attribution.identity(request().endUser());
    }

    private CallRecord.Request requestLine() {
        return new CallRecord.Request(
                info.line().protocol(),
                info.line().method(),
                info.line().uri(),
                arrivedAt,
                info.outbound(),
                context.capture().owner().site());
    }

    private RequestParameters request() {
        RequestParameters read = queryBodies(BodyCapture::requestSoFar, request);
        return route == null ? read : route.addTo(read);
    }

    /** Whether an empty response body counts as a failure. It does not if the application states the usage itself. */
    private boolean needsAnswer(int status) {
        return status == 200 && is(Route.Kind.GENERATE) && !info.isInvocation() && overrides.usage.isEmpty();
    }

    /**
     * Whether an outbound call got no response that shows which API it used. Error bodies do not, as they have no
     * common format: Cohere's and Jina's lack an error member, and a proxy's is HTML.
     */
    private boolean isUnanswered(int status, ResponseMetadata answer) {
        return info.outbound()
                && (status >= 400
                        || answer.ending() == ResponseMetadata.Ending.EMPTY
                        || (answer.ending() == ResponseMetadata.Ending.BROKEN_OFF && !answer.stream()));
    }

    /** Whether the bodies are omitted as unauthenticated. A vendor's 401 or 403 may quote the rejected key. */
    private boolean isUnauthenticated(int status) {
        return info.outbound() ? status == 401 || status == 403 : status >= 400 && !attribution.isKnown();
    }

    private boolean is(Route.Kind kind) {
        return route != null && route.kind() == kind;
    }

    private long elapsedNanos() {
        return context.clock().nanos().getAsLong() - arrivedNanos;
    }
}
