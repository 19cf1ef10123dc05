package dev.dialtap.internal.call;

import dev.dialtap.api.Caller;
import dev.dialtap.api.OutboundCalls;
import org.jspecify.annotations.Nullable;

/** What a thread hands to the calls that it makes: its own call, and whom the application said they are for. */
public final class CallOrigin implements OutboundCalls.Origin {
    public static final CallOrigin NONE = new CallOrigin(null, null, "", null);

    private static final ThreadLocal<@Nullable CallOrigin> ENTERED = new ThreadLocal<>();

    final @Nullable Call call;
    final @Nullable Caller caller;
    final String chatId;
    private final @Nullable OutboundRegistry registry;

    private CallOrigin(
            @Nullable Call call, @Nullable Caller caller, String chatId, @Nullable OutboundRegistry registry) {
        this.call = call;
        this.caller = caller;
        this.chatId = chatId;
        this.registry = registry;
    }

    public static CallOrigin current() {
        Call call = ThreadCall.get();
        CallOrigin entered = ENTERED.get();
        if (entered == null) {
            return call == null ? NONE : new CallOrigin(call, null, "", null);
        }
        return new CallOrigin(call, entered.caller, entered.chatId, entered.registry);
    }

    public boolean isEmpty() {
        return call == null && caller == null;
    }

    public CallOrigin onBehalfOf(Caller stated, String statedChatId) {
        boolean secured = stated.secured() || (caller != null && caller.secured());
        return new CallOrigin(call, stated.withSecured(secured), statedChatId, registry);
    }

    /** The web module's registry, where known: a library's thread cannot tell its module. */
    public @Nullable OutboundRegistry registry() {
        return call != null ? call.siblings().outbound() : registry;
    }

    @Override
    public OutboundCalls.Scope enter() {
        Call outerCall = ThreadCall.swap(call);
        CallOrigin outer = ENTERED.get();
        ENTERED.set(this);
        return () -> {
            ENTERED.set(outer);
            ThreadCall.swap(outerCall);
        };
    }

    CallOrigin in(OutboundRegistry module) {
        return new CallOrigin(call, caller, chatId, module);
    }
}
