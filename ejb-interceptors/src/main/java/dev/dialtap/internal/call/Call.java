package dev.dialtap.internal.call;

import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.pipeline.Ledger;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.span.CallSpan;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.LlmApi;
import dev.dialtap.api.TappedCall;
import dev.dialtap.api.Usage;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call from its arrival to its result, as the container's adapters see it. Any thread may use it, and it is
 * finished exactly once. A failure while it observes is reported, never thrown.
 */
public final class Call {
    private static final Outcome STOPPED = new Outcome(Outcome.Status.ABORTED, "application_stopped");

    private final CallRegistry calls;
    private final Supplier<CallSpan> spanSource;
    private final CallRecord.@Nullable Trace enclosingIds;
    private final Ledger.Account account;
    private final FaultReporter faults;
    private volatile @Nullable Call enclosing;
    private volatile BooleanSupplier answered = () -> false;

    // All guarded by this.
    private final CallState state;
    private @Nullable Traced traced;
    private @Nullable String responseEncoding;
    private int statusSoFar = 503;
    private boolean finished;

    private record Traced(CallSpan span, CallRecord.Trace ids) {}

    Call(
            CallRegistry calls,
            RequestInfo arrival,
            Supplier<CallSpan> spanSource,
            CallRecord.@Nullable Trace enclosingIds,
            Ledger.Account account,
            CallerAttribution attribution) {
        this.calls = calls;
        this.spanSource = spanSource;
        this.enclosingIds = enclosingIds;
        this.account = account;
        faults = calls.context().faults();
        state = new CallState(calls.context(), arrival, this::ids, attribution);
    }

    /** This call as the application sees it. */
    public TappedCall handle() {
        return new CallHandle(this, account, calls.context());
    }

    /** Asks for the span the first time. A request is open before the container has started its span. */
    public CallSpan span() {
        return traced().span();
    }

    public synchronized boolean hasSpan() {
        return traced != null;
    }

    /** The calls of the web module that this one belongs to. */
    public CallRegistry siblings() {
        return calls;
    }

    /** Says how to tell that the call's result is there, which its other listeners may learn before {@link #finish}. */
    public void answeredWhen(BooleanSupplier answered) {
        this.answered = answered;
    }

    /** Takes what a binding says. An empty deployment says nothing. */
    public void bind(@Nullable LlmApi api, String deployment) {
        update(open -> {
            if (api != null) {
                open.api(api);
                describe();
            }
            if (open.statements.deployment == null && !deployment.isBlank()) {
                open.statements.deployment = deployment;
            }
        });
    }

    /** Takes the caller that the container authenticated. */
    public void authenticated(Map<String, ?> claims, boolean hasSecuredRole) {
        attribute(attribution -> {
            if (hasSecuredRole) {
                attribution.secure();
            }
            attribution.token(claims);
        });
    }

    /** Keeps the bodies out, for a caller who could not be told apart from a secured one. */
    public void secure() {
        attribute(CallerAttribution::secure);
    }

    public synchronized void requestBytes(byte[] bytes, int offset, int length, @Nullable String encoding) {
        try {
            BodyCapture exchange = state.exchange();
            if (exchange != null && length > 0) {
                exchange.requestBytes(bytes, offset, length, encoding);
            }
        } catch (RuntimeException | VirtualMachineError e) {
            stopReading(e);
        }
    }

    public void requestReplaced() {
        update(CallState::restartRequest);
    }

    public void requestEnded() {
        update(open -> {
            open.endRequest();
            describe();
        });
    }

    /** Takes the response's side before its first byte. The status counts only if the call is cut off by a stop. */
    public synchronized void responseStarted(int status, @Nullable String contentEncoding) {
        statusSoFar = status;
        responseEncoding = contentEncoding;
    }

    public synchronized void responseBytes(byte[] bytes, int offset, int length) {
        try {
            BodyCapture exchange = state.exchange();
            if (exchange != null && length > 0) {
                exchange.responseBytes(bytes, offset, length, responseEncoding);
            }
        } catch (RuntimeException | VirtualMachineError e) {
            stopReading(e);
        }
    }

    public void responseDiscarded() {
        update(CallState::restartResponse);
    }

    /** The call is over, although its status is not known yet. */
    public void stopClock() {
        update(CallState::stopClock);
    }

    public void clientLeft() {
        update(open -> open.mishaps.add(Outcome.ABORTED));
    }

    /** The call failed, whatever status it goes on to have. */
    public void failed(Throwable cause) {
        update(open -> open.mishaps.add(Outcome.failed(FailureTracker.typeOf(cause))));
    }

    /** The resource method threw; an exception mapper may still make that a good answer. */
    public void resourceThrew(Throwable cause) {
        update(open -> open.mishaps.resourceThrew(cause));
    }

    /** The resource method answers through a stage, whose failure counts as an exception that it threw. */
    public void resourceReturned(CompletionStage<?> stage) {
        update(open -> open.mishaps.resourceReturned(stage));
    }

    /** Publishes the call on its span and hands its entry on. Only the first time counts. */
    public void finish(int status) {
        synchronized (this) {
            if (finished) {
                return;
            }
            finished = true;
        }
        try {
            CallResult result = read(open -> open.finish(status));
            faults.guard("enriching a span", () -> span().publish(result));
            if (!result.entry().charges().faults().isEmpty()) {
                calls.context().meters().get(MetricId.INVALID_USAGE).add(1);
            }
            if (result.lacksUsage()) {
                calls.context().meters().get(MetricId.WITHOUT_USAGE).add(1);
            }
            account.settle(result);
        } catch (RuntimeException | VirtualMachineError e) {
            calls.context().meters().get(MetricId.DROPPED).add(1);
            faults.report("finishing a call", e);
        } finally {
            calls.ended(this);
        }
    }

    void abandon() {
        int status = read(open -> {
            open.mishaps.add(STOPPED);
            return statusSoFar;
        });
        finish(status);
    }

    CallRecord.Trace ids() {
        return traced().ids();
    }

    /** This call's line may be written already, so usage that comes after its end gets a line of its own. */
    void addUsage(Usage usage) {
        String deployment;
        synchronized (this) {
            if (!finished) {
                state.statements.usage.add(usage);
                return;
            }
            deployment = state.deployment();
        }
        faults.guard("adding usage", () -> {
            Call late = calls.openNested(RequestInfo.ofLateUsage(), "TappedCall.addUsage", this);
            late.bind(null, requireNonNullElse(deployment, ""));
            late.addUsage(usage);
            late.finish(200);
            late.span().end();
        });
    }

    Call nestedIn(Call parent) {
        enclosing = parent;
        return this;
    }

    /** What runs after a nested call has its result, such as a dependent stage, belongs to the call around it. */
    Call innermostOpen() {
        Call call = this;
        for (Call outer = enclosing;
                outer != null && (call.answered.getAsBoolean() || call.isFinished());
                outer = call.enclosing) {
            call = outer;
        }
        return call;
    }

    /** Makes a call nested in this one its child. */
    Ledger.Account adopt(CallerAttribution child) {
        synchronized (this) {
            child.inherit(state.handDown(), state.attribution.isKnown());
        }
        return account.openChild();
    }

    void attribute(Consumer<CallerAttribution> change) {
        update(open -> {
            try {
                change.accept(open.attribution);
            } finally {
                open.enforcePrivacy();
            }
        });
    }

    synchronized void update(Consumer<CallState> change) {
        if (!finished) {
            faults.guard("observing a call", () -> change.accept(state));
        }
    }

    synchronized <T> T read(Function<CallState, T> reading) {
        return reading.apply(state);
    }

    synchronized boolean isFinished() {
        return finished;
    }

    private synchronized Traced traced() {
        if (traced == null) {
            CallSpan span = spanSource.get();
            traced = new Traced(span, CallPaths.ownIds(span, enclosingIds));
            describe();
        }
        return traced;
    }

    private void describe() {
        if (traced != null) {
            traced.span().describe(state.question());
        }
    }

    private void stopReading(Throwable cause) {
        state.dropExchange();
        faults.report("reading a body", cause);
    }
}
