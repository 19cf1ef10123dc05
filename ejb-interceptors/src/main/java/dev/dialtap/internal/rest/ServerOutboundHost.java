package dev.dialtap.internal.rest;

import dev.dialtap.internal.call.OutboundRegistry;
import dev.dialtap.internal.call.outbound.OutboundHost;
import org.jspecify.annotations.Nullable;

/** Sends each outbound call to the runtime of the web module that makes it. */
public final class ServerOutboundHost implements OutboundHost {
    /** Throws a {@link LinkageError} if CDI is absent, which means that DialTap is not running in a server. */
    public ServerOutboundHost() {
        OutboundExtension.runtimes();
    }

    @Override
    public @Nullable OutboundRegistry registry() {
        return OutboundExtension.registryOfThisModule();
    }

    @Override
    public void report(String activity, Throwable cause) {
        OutboundExtension.report(activity, cause);
    }

    @Override
    public Object restClientFilter() {
        return new RestCallFilter();
    }
}
