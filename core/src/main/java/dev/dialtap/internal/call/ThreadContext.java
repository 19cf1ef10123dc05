package dev.dialtap.internal.call;

import dev.dialtap.api.Caller;
import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a thread passes on to the calls that it makes: the call that it serves, the caller that it works for, and its web
 * module. A context is entered only for one piece of work, so none is left behind on a pooled thread.
 */
public final class ThreadContext implements OutboundCalls.Origin {
    public static final ThreadContext NONE = new ThreadContext(null, ThreadCaller.NOBODY, null, null, () -> false);

    private static final ThreadLocal<@Nullable ThreadContext> ENTERED = new ThreadLocal<>();

    final @Nullable Call call;
    final ThreadCaller caller;
    private final @Nullable ClassLoader module;
    private final @Nullable OutboundHandle sending;
    private final BooleanSupplier expired;

    private ThreadContext(
            @Nullable Call call,
            ThreadCaller caller,
            @Nullable ClassLoader module,
            @Nullable OutboundHandle sending,
            BooleanSupplier expired) {
        this.call = call;
        this.caller = caller;
        this.module = module;
        this.sending = sending;
        this.expired = expired;
    }

    public static ThreadContext current() {
        ThreadContext entered = ENTERED.get();
        if (entered == null) {
            return NONE;
        }
        return entered.expired.getAsBoolean()
                ? NONE.in(entered.module)
                : entered.serving(entered.call == null ? null : entered.call.innermostOpen());
    }

    /** Makes this the thread's current call until the scope is closed. A caller from {@code onBehalfOf} is kept. */
    public static OutboundCalls.Scope enter(@Nullable Call call) {
        return current().serving(call).enter();
    }

    /**
     * The context of a request without an entry, such as a WebSocket's handshake. The claims are null if it is
     * anonymous.
     */
    static ThreadContext ofRequest(@Nullable Map<String, ?> claims, boolean secured, CapturedHeaders headers) {
        return new ThreadContext(
                null, new ThreadCaller(claims, null, secured, headers, Map.of()), null, null, NONE.expired);
    }

    @Override
    public OutboundCalls.Scope enter() {
        ThreadContext outer = ENTERED.get();
        ENTERED.set(this);
        return () -> {
            ENTERED.set(outer);
            BlockingAttempt.failIfSendReturned();
        };
    }

    /** Runs the task on this thread, in this context. */
    public void run(Runnable task) {
        try (OutboundCalls.Scope entered = enter()) {
            task.run();
        }
    }

    public @Nullable Call call() {
        return call;
    }

    /**
     * The current call, or null if it cannot be a parent yet: a request has no span ids while in the application's
     * servlet filters.
     */
    public @Nullable Call parent() {
        return call != null && call.hasSpan() ? call : null;
    }

    public boolean isEmpty() {
        return call == null && caller.equals(ThreadCaller.NOBODY) && sending == null;
    }

    /** Whether both contexts name the same call and caller. */
    public boolean isSameAs(ThreadContext other) {
        return (call == null ? null : call.innermostOpen()) == other.call && caller.equals(other.caller);
    }

    /** The registry of the call's web module; null without a call. */
    public @Nullable OutboundRegistry registry() {
        return call == null ? null : call.registry().outbound();
    }

    /** The web module's context class loader, if known. A library's own thread does not have it. */
    public @Nullable ClassLoader module() {
        return module;
    }

    /**
     * The outbound call that a client's adapter is sending on this thread, until it gets a response or ends. An adapter
     * further down, as on the HTTP client beneath an SDK, can then avoid a second entry for the same request.
     */
    public @Nullable OutboundHandle sending() {
        return sending != null && sending.awaitsResponse() ? sending : null;
    }

    public ThreadContext onBehalfOf(Caller stated, String chatId, Map<String, String> tags) {
        return new ThreadContext(call, caller.stating(stated, chatId, tags), module, sending, expired);
    }

    public ThreadContext in(@Nullable ClassLoader webModule) {
        return new ThreadContext(call, caller, webModule, sending, expired);
    }

    /** A copy that expires: once the condition holds, a thread that has entered it has no call and no caller. */
    public ThreadContext until(BooleanSupplier condition) {
        return new ThreadContext(call, caller, module, sending, condition);
    }

    ThreadContext whileSending(@Nullable OutboundHandle outbound) {
        return new ThreadContext(call, caller, module, outbound, expired);
    }

    private ThreadContext serving(@Nullable Call served) {
        return new ThreadContext(served, caller, module, sending, NONE.expired);
    }
}
