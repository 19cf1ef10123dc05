package dev.dialtap.internal.call.outbound;

import static java.util.Objects.requireNonNull;

import dev.dialtap.api.Caller;
import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.call.OutboundRegistry;
import dev.dialtap.internal.call.ThreadContext;
import dev.dialtap.internal.privacy.capture.MapHeaders;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.protocol.registry.VendorHosts;
import dev.dialtap.internal.util.ModuleLoaders;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands each request to the web module that it comes from. */
public final class DefaultOutboundCalls implements OutboundCalls {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private final Supplier<@Nullable OutboundRegistry> ofThisModule;

    public DefaultOutboundCalls() {
        this(() -> OutboundHosts.current().registry());
    }

    DefaultOutboundCalls(Supplier<@Nullable OutboundRegistry> ofThisModule) {
        this.ofThisModule = ofThisModule;
    }

    @Override
    public Optional<OutboundCall> begin(String method, URI uri, Map<String, List<String>> headers) {
        requireNonNull(method, "method");
        requireNonNull(headers, "headers");
        requireNonNull(uri, "uri");
        Class<?> tap = STACK.getCallerClass();
        return begin(tap, tap.getClassLoader(), method, uri, headers);
    }

    @Override
    public HttpClient wrap(HttpClient client) {
        return client instanceof TappedHttpClient
                ? client
                : new TappedHttpClient(requireNonNull(client, "client"), this);
    }

    @Override
    public Object restClientFilter() {
        return OutboundHosts.current().restClientFilter();
    }

    @Override
    public Scope onBehalfOf(Caller caller, String chatId) {
        return onBehalfOf(caller, chatId, Map.of());
    }

    @Override
    public Scope onBehalfOf(Caller caller, String chatId, Map<String, String> tags) {
        ThreadContext stated = withModule(ThreadContext.current(), null)
                .onBehalfOf(
                        requireNonNull(caller, "caller"),
                        requireNonNull(chatId, "chatId"),
                        requireNonNull(tags, "tags"));
        OutboundRegistry registry = caller.secured() ? registryOf(stated) : null;
        if (registry != null) {
            registry.securedCallerSeen();
        }
        return stated.enter();
    }

    @Override
    public Origin originOfRequest(Map<String, ?> claims, Predicate<String> inRole, Map<String, List<String>> headers) {
        ThreadContext thread = withModule(ThreadContext.current(), null);
        OutboundRegistry registry = registryOf(thread);
        try {
            return registry == null
                    ? thread
                    : registry.originOfRequest(claims.isEmpty() ? null : claims, inRole, new MapHeaders(headers))
                            .in(thread.module());
        } catch (RuntimeException | Error e) {
            OutboundHosts.current().report("reading a request's caller", e);
            // If the claims cannot be read, the caller may be a secured one.
            return thread.onBehalfOf(Caller.ofClaims(Map.of()).withSecured(true), "", Map.of());
        }
    }

    @Override
    public Origin origin() {
        return withModule(ThreadContext.current(), null);
    }

    @Override
    public boolean mayLog(String method, URI uri) {
        return mayBeModelCall(method, uri, false);
    }

    private static boolean mayBeModelCall(String method, URI uri, boolean mayOpenWebSocket) {
        try {
            return uri.getPath() != null
                    && (KnownProtocols.ALL.route(method, uri.getPath()) != null
                            || VendorHosts.routeIfUnread(method, uri, mayOpenWebSocket) != null);
        } catch (RuntimeException | Error e) {
            OutboundHosts.current().report("routing an outbound call", e);
            return false;
        }
    }

    /** Begins a call. {@code home} is the class loader of the web module to assume if the thread belongs to none. */
    public Optional<OutboundCall> begin(
            Class<?> tap, @Nullable ClassLoader home, String method, URI uri, Map<String, List<String>> headers) {
        if (!mayBeModelCall(method, uri, true)) {
            return Optional.empty();
        }
        ThreadContext origin = withModule(ThreadContext.current(), home);
        OutboundRegistry registry = registryOf(origin);
        return registry == null ? Optional.empty() : registry.begin(tap, origin, method, uri, headers);
    }

    /**
     * Adds the web module to the context. A module that is already set wins over the thread's class loader, since a
     * pooled thread keeps the loader of whichever module used it first.
     */
    private static ThreadContext withModule(ThreadContext origin, @Nullable ClassLoader home) {
        if (origin.registry() != null || origin.module() != null) {
            return origin;
        }
        ClassLoader thread = Thread.currentThread().getContextClassLoader();
        return origin.in(ModuleLoaders.isOfThisApplication(thread) ? thread : home);
    }

    private @Nullable OutboundRegistry registryOf(ThreadContext origin) {
        if (origin.registry() != null) {
            return origin.registry();
        }
        try {
            return ModuleLoaders.as(origin.module(), ofThisModule);
        } catch (RuntimeException | Error e) {
            OutboundHosts.current().report("opening an outbound call", e);
            return null;
        }
    }
}
