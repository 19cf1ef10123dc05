package dev.dialtap.internal.call;

import dev.dialtap.internal.privacy.capture.Identity;
import dev.dialtap.internal.settings.OutboundSettings;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the calls of one web module, and finishes those that are still open when the module stops. */
public final class CallRegistry {
    private final CallContext context;
    private final Identity anonymous;
    private final OutboundRegistry outbound;
    private final Set<Call> open = ConcurrentHashMap.newKeySet();
    private final CountDownLatch allEnded = new CountDownLatch(1);
    private volatile State state = State.RUNNING;

    private enum State {
        RUNNING,
        CLOSING
    }

    /** The executor runs a task on the calling thread, in the web module's context. */
    public CallRegistry(CallContext context, OutboundSettings outboundSettings, Executor inModule) {
        this.context = context;
        outbound = new OutboundRegistry(this, outboundSettings, inModule);
        anonymous = context.capture().identify(null, null);
    }

    public CallContext context() {
        return context;
    }

    public OutboundRegistry outbound() {
        return outbound;
    }

    /**
     * Opens a call for a request.
     *
     * @param span called on first use of the span, since the container starts it later
     * @param provisional checked at the end: if true, the call gets an entry only if it is an LLM call, has a
     *     deployment or usage, or is in a call tree
     */
    public Call open(RequestInfo info, Supplier<CallSpan> span, BooleanSupplier provisional) {
        Call call = new Call(
                this,
                info,
                draft -> span.get(),
                null,
                context.recording().store().newNode(),
                attribution(info));
        call.update(draft -> draft.provisional = provisional);
        return registerInbound(call);
    }

    public Call open(RequestInfo info, CallSpan span) {
        return traced(open(info, () -> span, () -> false));
    }

    /** Opens a call, and a span, for the invocation of a bean. */
    public Call openNested(RequestInfo info, String spanName, @Nullable Call parent) {
        CallSpan span = context.recording().spans().startSpan(spanName, parent == null ? CallSpan.NONE : parent.span());
        if (parent == null) {
            return openRoot(info, span, ThreadContext.current().caller);
        }
        CallerAttribution attribution = attribution(info);
        CallNode node = parent.adopt(attribution);
        return traced(
                registerInbound(new Call(this, info, draft -> span, parent.ids(), node, attribution).nestedIn(parent)));
    }

    private Call openRoot(RequestInfo info, CallSpan span, ThreadCaller caller) {
        Call call = open(info.withHeaders(caller.over(info.headers())), span);
        if (caller.namesCaller()) {
            call.attribute(caller::identifyIn);
        }
        caller.tag(call);
        return call;
    }

    /** Opens an outbound call. The ancestors are the enclosing calls, whose responses may relay its usage. */
    Call openOutbound(
            RequestInfo info,
            CallerAttribution attribution,
            SpanFactory.PendingSpan span,
            @Nullable Call parent,
            List<Call> ancestors) {
        CallNode node = parent == null ? context.recording().store().newNode() : parent.adopt(attribution);
        Call call = new Call(
                this, info, draft -> draft.start(span), parent == null ? null : parent.ids(), node, attribution);
        call.linkAsOutbound(new OutboundLinks(call, ancestors));
        return register(call);
    }

    boolean isClosing() {
        return state == State.CLOSING;
    }

    private static Call traced(Call call) {
        call.span();
        return call;
    }

    /** Waits up to the grace period for open calls to end, then finishes the rest as aborted. */
    public void close(Duration grace) {
        state = State.CLOSING;
        try {
            if (!open.isEmpty() && !allEnded.await(grace.toNanos(), TimeUnit.NANOSECONDS)) {
                open.forEach(Call::abandon);
            }
        } catch (InterruptedException e) {
            open.forEach(Call::abandon);
            Thread.currentThread().interrupt();
        }
    }

    void ended(Call call) {
        open.remove(call);
        call.treeKeys().forEach(outbound.treeKeys()::remove);
        context.metrics().get(MetricId.OPEN).add(-1);
        if (isClosing() && open.isEmpty()) {
            allEnded.countDown();
        }
    }

    CallerAttribution attribution(RequestInfo info) {
        return new CallerAttribution(context.capture(), anonymous, info.headers());
    }

    /** Counts and registers an inbound call. Outbound calls are counted when they end, since some get no entry. */
    private Call registerInbound(Call call) {
        context.metrics().get(MetricId.CALLS).add(1);
        return register(call);
    }

    private Call register(Call call) {
        open.add(call);
        context.metrics().get(MetricId.OPEN).add(1);
        call.writeJournal();
        return call;
    }
}
