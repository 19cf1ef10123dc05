package dev.dialtap.call;

import dev.dialtap.api.LlmApi;
import dev.dialtap.api.Usage;
import dev.dialtap.capture.HeaderFacts;
import dev.dialtap.wire.RequestSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that is known of an open call, and how that becomes its result. Not thread-safe. */
final class CallState {
    final Attribution attribution;
    final Statements statements = new Statements();
    final Mishaps mishaps = new Mishaps();

    private final CallContext context;
    private final Arrival arrival;
    private final Entry.Trace ids;
    private final Instant arrivedAt;
    private final long arrivedNanos;
    private @Nullable LlmApi api;
    private @Nullable Exchange exchange;
    private RequestSummary request = RequestSummary.NONE;
    private boolean bodiesEnded;
    private boolean hasChildren;

    CallState(CallContext context, Arrival arrival, Entry.Trace ids, Attribution attribution) {
        this.context = context;
        this.arrival = arrival;
        this.ids = ids;
        this.attribution = attribution;
        arrivedAt = context.clock().wall().instant();
        arrivedNanos = context.clock().nanos().getAsLong();
        api = ApiPaths.api(arrival.path());
    }

    /** Names the API, unless bytes have already been read as another's. */
    void api(LlmApi api) {
        if (exchange == null) {
            this.api = api;
        }
    }

    /** The bodies; null unless this is an LLM call. */
    @Nullable
    Exchange exchange() {
        if (exchange == null && api != null && !bodiesEnded) {
            Allowance allowance = new Allowance(context.inFlight(), context.inFlightLimit());
            exchange = new Exchange(
                    api, context.capture().maxBodyBytes(), arrival.contentLength(), allowance, this::elapsedNanos);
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
        return new Question(api, isFetch(), arrival.headers().sessionId(), request);
    }

    Ancestry handDown() {
        hasChildren = true;
        Ancestry above = attribution.ancestry();
        HeaderFacts headers = attribution.headers();
        return new Ancestry(
                above == null ? ids.traceId() : above.rootTraceId(),
                ids.spanId(),
                Lineage.path(above, deployment()),
                attribution.identity(),
                headers.chatId(),
                headers.jobTitle(),
                attribution.owner());
    }

    /** Ends the bodies. If reading them fails, the call still gets its entry. */
    CallResult finish(int status) {
        Duration total = Duration.ofNanos(Math.max(0, elapsedNanos()));
        Exchange.Reading read = Exchange.Reading.NONE;
        if (exchange != null) {
            try {
                read = exchange.finish();
            } catch (RuntimeException | VirtualMachineError e) {
                context.faults().report("reading a body", e);
            }
        }
        dropExchange();
        request = read.request();
        Duration firstChunk = read.firstChunk();
        Usage usage = isFetch()
                ? null
                : statements.usage != null ? statements.usage : read.response().usage();
        Ancestry above = attribution.ancestry();
        Entry entry = new Entry(
                attribution.identity(),
                attribution.headers(),
                deployment(),
                above != null || hasChildren ? Lineage.path(above, deployment()) : List.of(),
                Lineage.parentDeployment(above),
                Lineage.trace(ids, above),
                new Entry.Request(arrival.protocol(), arrival.method(), arrival.uri(), arrivedAt),
                new Entry.Response(
                        status,
                        statements.upstreamUri,
                        mishaps.outcome(status, read.response()),
                        total.toMillis(),
                        firstChunk == null ? null : firstChunk.toMillis()),
                Charges.unpriced(usage),
                permitted(read.bodies(), status));
        return new CallResult(
                entry,
                api,
                isFetch(),
                attribution.isKnown(),
                attribution.owner(),
                request,
                read.response(),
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

    private @Nullable String deployment() {
        if (statements.deployment != null) {
            return statements.deployment;
        }
        String inPath = ApiPaths.deployment(arrival.path());
        return inPath != null ? inPath : request.model();
    }

    private boolean isFetch() {
        return api == LlmApi.OPENAI_RESPONSES && !arrival.method().equals("POST") && !arrival.isInvocation();
    }

    private long elapsedNanos() {
        return context.clock().nanos().getAsLong() - arrivedNanos;
    }
}
