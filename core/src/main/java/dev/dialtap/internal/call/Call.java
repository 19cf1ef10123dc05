package dev.dialtap.internal.call;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.LlmApi;
import dev.dialtap.api.TappedCall;
import dev.dialtap.api.Usage;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One inbound or outbound call, from its arrival to its record. Any thread may use it, and it is finished exactly once.
 * DialTap's own failures are reported, and never thrown to the adapter.
 */
public final class Call {
    static final int NO_STATUS = 0;

    private static final int MAX_ENCLOSING = 64;
    private static final Outcome STOPPED = new Outcome(Outcome.Status.ABORTED, "application_stopped");

    private final CallRegistry calls;
    private final Function<CallDraft, CallSpan> spanSource;
    private final CallRecord.@Nullable Trace enclosingIds;
    private final CallNode node;
    private final FaultReporter faults;
    private final JournalSlot journal;
    private volatile @Nullable Call enclosing;
    private volatile List<String> treeKeys = List.of();
    private volatile @Nullable Relayed relayed;
    private volatile @Nullable OutboundLinks outboundLinks;
    private volatile BooleanSupplier answered = () -> false;

    // Written under this call's lock, and read without it.
    private volatile State state = State.AWAITING_RESPONSE;
    private volatile int responseStatus = NO_STATUS;

    // All guarded by this.
    private final CallDraft draft;
    private @Nullable Traced traced;
    private CallRecord.@Nullable Trace idsWithoutSpan;

    /** The life cycle of an inbound or outbound call. A call may skip a state, and never goes back. */
    enum State {
        AWAITING_RESPONSE,
        RESPONDING,
        /**
         * The call's duration is final. The call waits for its status from the container, or for an outer tap to end.
         */
        ENDED,
        /** The call has gone to the pipeline, or was dropped. */
        FINISHED;

        boolean isBefore(State other) {
            return compareTo(other) < 0;
        }
    }

    private record Traced(CallSpan span, CallRecord.Trace ids) {}

    Call(
            CallRegistry calls,
            RequestInfo info,
            Function<CallDraft, CallSpan> spanSource,
            CallRecord.@Nullable Trace enclosingIds,
            CallNode node,
            CallerAttribution attribution) {
        this.calls = calls;
        this.spanSource = spanSource;
        this.enclosingIds = enclosingIds;
        this.node = node;
        faults = calls.context().faults();
        journal = calls.context().recording().journal().get();
        draft = new CallDraft(calls.context(), info, this::ids, attribution);
    }

    /** This call as the application sees it. */
    public TappedCall handle() {
        return new CallHandle(this);
    }

    /**
     * The call's span, which is looked up on first use: a request's call opens before the container starts its span.
     */
    public CallSpan span() {
        return traced().span();
    }

    /** The registry of this call's web module. */
    public CallRegistry registry() {
        return calls;
    }

    /** Applies the API and deployment of an {@code @Analytics} binding. A blank deployment is ignored. */
    public void bind(@Nullable LlmApi api, String deployment) {
        update(open -> {
            if (api != null) {
                open.bind(calls.context().reading().protocols().of(api));
                describe();
            }
            if (open.overrides.deployment == null && !deployment.isBlank()) {
                open.overrides.deployment = deployment;
            }
            writeJournal();
        });
    }

    /**
     * Records the caller that the container authenticated. If the claims cannot be read, the caller counts as secured.
     *
     * @param claims supplies the caller's claims; null if there is no caller, or no new one
     */
    public void identify(Supplier<@Nullable Map<String, ?>> claims, Predicate<String> inRole) {
        try {
            Map<String, ?> found = claims.get();
            if (found != null) {
                boolean secured =
                        calls.context().capture().securedRoles().stream().anyMatch(inRole);
                attribute(attribution -> {
                    if (secured) {
                        attribution.secure();
                    }
                    attribution.token(found);
                });
            }
        } catch (RuntimeException | Error e) {
            attribute(CallerAttribution::secure);
            faults.report("identifying a caller", e);
        }
    }

    public CallBody requestBody(@Nullable String contentEncoding) {
        return new CallBody.Request(this, contentEncoding);
    }

    /** Takes the status and headers before the body's first byte. It is called again if the response was discarded. */
    public synchronized void responseStarted(int status, Function<String, @Nullable String> header) {
        responseStatus = status;
        advanceTo(State.RESPONDING);
        update(open -> open.responseStarted(header));
    }

    public CallBody responseBody() {
        return new CallBody.Response(this);
    }

    /** Marks the call as failed, regardless of its HTTP status. */
    public void failed(Throwable cause) {
        update(open -> open.failures.add(Outcome.failed(FailureTracker.typeOf(cause))));
    }

    /** The resource method or servlet threw. An exception mapper or a filter may still send a good response. */
    public void resourceThrew(Throwable cause) {
        update(open -> open.failures.resourceThrew(cause));
    }

    /** Finishes the call and passes it to the pipeline. Later invocations do nothing. */
    public void finish(int status) {
        finish(status, open -> {});
    }

    /** Makes a last change and finishes the call. Returns false if it was finished already. */
    boolean finish(int status, Consumer<CallDraft> lastChange) {
        synchronized (this) {
            update(lastChange);
            if (!advanceTo(State.FINISHED)) {
                return false;
            }
        }
        try {
            OutboundLinks links = outboundLinks;
            if (links == null) {
                CallRecord record = read(open -> open.finish(status));
                if (read(open -> open.deservesEntry(record))) {
                    List<Counts> parts = read(open -> open.overrides.usage.reports(record.answer()));
                    CallRecord judged = relayed == null
                            ? record
                            : record.withCharges(record.charges().with(relayed));
                    calls.context().recording().pipeline().complete(judged, parts, span(), node, journal);
                } else {
                    journal.done();
                }
            } else {
                links.finish(status, journal);
            }
        } catch (RuntimeException | Error e) {
            calls.context().metrics().get(MetricId.DROPPED).add(1);
            faults.report("finishing a call", e);
            journal.done();
        } finally {
            read(draft -> draft.batch.close())
                    .ifPresent(calls.context().recording().pipeline()::completeBatchCall);
            calls.ended(this);
        }
        return true;
    }

    /** Notes how the call ended, and fixes its duration. Returns false if it has ended already. */
    synchronized boolean end(Consumer<CallDraft> ending) {
        boolean first = advanceTo(State.ENDED);
        if (first) {
            update(ending.andThen(CallDraft::stopClock));
        }
        return first;
    }

    /** Finishes a call that is still open when its application stops. */
    void abandon() {
        finish(statusOr(503), open -> open.failures.add(STOPPED));
    }

    State state() {
        return state;
    }

    int statusOr(int ifNoResponse) {
        int status = responseStatus;
        return status == NO_STATUS ? ifNoResponse : status;
    }

    synchronized boolean hasSpan() {
        return traced != null;
    }

    /**
     * Sets a check for whether the bean's returned stage is done. The stage's other listeners may run before the one
     * that finishes this call, and must not see this call as still open.
     */
    void answeredWhen(BooleanSupplier answered) {
        this.answered = answered;
    }

    CallRecord.Trace ids() {
        return traced().ids();
    }

    /** Adds usage. Late usage gets its own entry, since a finished call's entry may be written already. */
    void addUsage(Usage usage) {
        String deployment;
        synchronized (this) {
            if (!isFinished()) {
                draft.overrides.usage.add(usage);
                return;
            }
            deployment = draft.deployment();
        }
        faults.guard("adding usage", () -> {
            Relayed verdict = calls.context()
                    .recording()
                    .pipeline()
                    .judgeLate(read(CallDraft::priceInputSoFar), Counts.of(usage), node);
            if (new Relayed(Relayed.Kind.SHARED).equals(verdict)) {
                return;
            }
            Call late = calls.openNested(
                    RequestInfo.ofInvocation(TappedCall.class, "addUsage"), "TappedCall.addUsage", this);
            late.bind(null, requireNonNullElse(deployment, ""));
            late.node.addsToParent();
            late.relayed = verdict;
            late.addUsage(usage);
            late.finish(200);
            late.span().end();
        });
    }

    void linkAsOutbound(OutboundLinks links) {
        outboundLinks = links;
    }

    CallNode node() {
        return node;
    }

    /** This call and its enclosing calls in this process, innermost first. */
    List<Call> withEnclosing() {
        List<Call> line = new ArrayList<>();
        for (Call call = this; call != null && line.size() < MAX_ENCLOSING; call = call.enclosing) {
            line.add(call);
        }
        return line;
    }

    /** Notes a per-call key that this call has issued, or has used to join its parent. */
    synchronized void holdKey(String key) {
        if (!isFinished() && !treeKeys.contains(key)) {
            treeKeys = Stream.concat(treeKeys.stream(), Stream.of(key)).toList();
            calls.outbound().treeKeys().add(key);
        }
    }

    List<String> treeKeys() {
        return treeKeys;
    }

    Call nestedIn(Call parent) {
        enclosing = parent;
        return this;
    }

    /**
     * The innermost call that has neither returned nor finished, or the outermost if all have. Code that runs after a
     * bean has its result, such as a dependent stage, belongs to the enclosing call.
     */
    Call innermostOpen() {
        Call call = this;
        for (Call outer = enclosing;
                outer != null && (call.answered.getAsBoolean() || call.isFinished());
                outer = call.enclosing) {
            call = outer;
        }
        return call;
    }

    /** Passes this call's caller on to a child, and opens the child's node in the call tree. */
    CallNode adopt(CallerAttribution child) {
        synchronized (this) {
            child.inherit(draft.contextForChildren(), draft.attribution.isKnown());
        }
        return node.openChild();
    }

    void attribute(Consumer<CallerAttribution> change) {
        update(open -> {
            try {
                change.accept(open.attribution);
            } finally {
                open.enforcePrivacy();
                if (open.attribution.isSecured()) {
                    calls.outbound().securedCallerSeen();
                }
            }
            writeJournal();
        });
    }

    synchronized void update(Consumer<CallDraft> change) {
        if (!isFinished()) {
            faults.guard("observing a call", () -> change.accept(draft));
        }
    }

    synchronized <T> T read(Function<CallDraft, T> reading) {
        return reading.apply(draft);
    }

    boolean isFinished() {
        return state == State.FINISHED;
    }

    /** Makes a change that the span and the journal must show. */
    void updateAndPublish(Consumer<CallDraft> change) {
        update(change.andThen(open -> describe()));
    }

    private boolean advanceTo(State next) {
        boolean advances = state.isBefore(next);
        if (advances) {
            state = next;
        }
        return advances;
    }

    private synchronized Traced traced() {
        if (traced == null) {
            CallSpan span = spanSource.apply(draft);
            CallSpan.Ids ids = span.ids();
            traced = new Traced(
                    span,
                    ids == null ? idsWithoutSpan() : new CallRecord.Trace(ids.traceId(), ids.spanId(), null, null));
            describe();
        }
        return traced;
    }

    /** Random ids for a call without a span. They are cached, so that the journal and the entry agree. */
    private synchronized CallRecord.Trace idsWithoutSpan() {
        if (idsWithoutSpan == null) {
            idsWithoutSpan = CallPaths.freshIds(enclosingIds);
        }
        return idsWithoutSpan;
    }

    private void describe() {
        if (traced != null) {
            draft.describeOn(traced.span());
        }
        writeJournal();
    }

    /** Journals what an entry would need if the server died now. Until there is a span, the ids are random. */
    synchronized void writeJournal() {
        // Skip an outbound request that may turn out not to be an LLM call, or recovery would write an entry for it.
        if (journal.isActive() && !isFinished() && !(outboundLinks != null && draft.isTentative())) {
            faults.guard(
                    "writing the journal",
                    () -> journal.open(draft.forJournal(traced != null ? traced.ids() : idsWithoutSpan())));
        }
    }
}
