package dev.dialtap.internal.outbound;

import static java.util.Objects.requireNonNull;

import dev.dialtap.api.Caller;
import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.call.CallOrigin;
import dev.dialtap.internal.call.OutboundRegistry;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.runtime.RuntimeRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Hands each request to the web module that it comes from. */
public final class DefaultOutboundCalls implements OutboundCalls {
    private final Supplier<@Nullable OutboundRegistry> ofThisModule;

    public DefaultOutboundCalls() {
        this(DefaultOutboundCalls::findRegistry);
    }

    DefaultOutboundCalls(Supplier<@Nullable OutboundRegistry> ofThisModule) {
        this.ofThisModule = ofThisModule;
    }

    @Override
    public Optional<OutboundCall> begin(String method, URI uri, Map<String, List<String>> headers) {
        requireNonNull(method, "method");
        requireNonNull(headers, "headers");
        String path = requireNonNull(uri, "uri").getPath();
        if (path == null || KnownProtocols.ALL.route(method, path) == null) {
            return Optional.empty();
        }
        CallOrigin origin = CallOrigin.current();
        OutboundRegistry registry = registryOf(origin);
        return registry == null ? Optional.empty() : registry.begin(origin, method, uri, headers);
    }

    @Override
    public HttpClient wrap(HttpClient client) {
        return client instanceof TappedHttpClient
                ? client
                : new TappedHttpClient(requireNonNull(client, "client"), this);
    }

    @Override
    public Object restClientFilter() {
        return new RestCallFilter();
    }

    @Override
    public Scope onBehalfOf(Caller caller, String chatId) {
        CallOrigin stated =
                CallOrigin.current().onBehalfOf(requireNonNull(caller, "caller"), requireNonNull(chatId, "chatId"));
        OutboundRegistry registry = caller.secured() ? registryOf(stated) : null;
        if (registry != null) {
            registry.securedCallerSeen();
        }
        return stated.enter();
    }

    @Override
    public Origin origin() {
        return CallOrigin.current();
    }

    private @Nullable OutboundRegistry registryOf(CallOrigin origin) {
        return origin.registry() != null ? origin.registry() : ofThisModule.get();
    }

    private static @Nullable OutboundRegistry findRegistry() {
        try {
            RuntimeRegistry runtimes = OutboundExtension.runtimes();
            return runtimes == null ? null : runtimes.outbound();
        } catch (RuntimeException | LinkageError stopping) {
            Logger.getLogger("dev.dialtap").log(Level.FINE, "DialTap is not running", stopping);
            return null;
        }
    }
}
