package dev.dialtap.internal.call;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.internal.privacy.capture.CapturePolicy;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.MapHeaders;
import dev.dialtap.internal.privacy.capture.RequestHeaders;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.registry.VendorHosts;
import dev.dialtap.internal.settings.OutboundSettings;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.ChunkIntervals;
import dev.dialtap.internal.telemetry.ClientRequest;
import dev.dialtap.internal.telemetry.SpanFactory;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which of a web module's own requests get an entry, and opens their calls. */
public final class OutboundRegistry {
    private final CallRegistry calls;
    private final OutboundSettings settings;
    private final Executor inModule;
    private final TreeKeys treeKeys = new TreeKeys();
    private final DuplicateCalls duplicates = new DuplicateCalls();
    private final OutboundWatch watch;
    private volatile boolean hadSecuredCaller;

    /** The executor runs a task on the calling thread, in the web module's context. */
    OutboundRegistry(CallRegistry calls, OutboundSettings settings, Executor inModule) {
        this.calls = calls;
        this.settings = settings;
        this.inModule = inModule;
        watch = new OutboundWatch(calls.context().scheduler(), settings.idleTimeout());
    }

    /**
     * Opens a call for the request, or returns empty if the request gets no entry.
     *
     * @param tap the class that sees the request
     */
    public Optional<OutboundCall> begin(
            Class<?> tap, ThreadContext origin, String method, URI uri, Map<String, List<String>> headers) {
        try {
            String target = method + " " + uri.getHost() + ":" + port(uri) + uri.getPath();
            OutboundHandle outer = origin.sending();
            boolean webSocket = method.equals("GET") && opensWebSocket(new MapHeaders(headers));
            Route ifUnread = VendorHosts.routeIfUnread(method, uri, webSocket);
            if (!settings.enabled()
                    || calls.isClosing()
                    || (ifUnread == null && (webSocket || !isModelCall(method, uri.getPath())))
                    || !calls.context().capture().covers(method, uri.getPath())
                    || (outer != null && outer.fingerprint.target.equals(target))) {
                return Optional.empty();
            }
            List<Call> ancestors = origin.call == null ? List.of() : origin.call.withEnclosing();
            MapHeaders sent = new MapHeaders(headers);
            if (hasTreeKey(sent, ancestors)) {
                return Optional.empty();
            }
            ChunkIntervals chunks = new ChunkIntervals();
            Call call = open(origin, ancestors, method, uri, sent, chunks);
            if (ifUnread != null) {
                call.update(open -> open.flagIfUnread(ifUnread, webSocket));
            }
            RequestFingerprint fingerprint = new RequestFingerprint(tap, target, ancestors, origin);
            OutboundHandle handle = new OutboundHandle(
                    call, origin.whileSending(null), fingerprint, sent.first("Content-Encoding"), chunks);
            duplicates.add(handle);
            watch.add(handle);
            return Optional.of(handle);
        } catch (RuntimeException | Error e) {
            calls.context().faults().report("opening an outbound call", e);
            return Optional.empty();
        }
    }

    /**
     * The thread context for outbound calls made on behalf of an unlogged request, such as a WebSocket's handshake. The
     * claims are null for an anonymous request.
     */
    public ThreadContext originOfRequest(
            @Nullable Map<String, ?> claims, Predicate<String> inRole, RequestHeaders headers) {
        CapturePolicy capture = calls.context().capture();
        boolean secured = claims != null
                && (capture.securedRoles().stream().anyMatch(inRole)
                        || capture.identify(claims, null).secured());
        if (secured) {
            securedCallerSeen();
        }
        return ThreadContext.ofRequest(claims, secured, capture.headers(headers));
    }

    /**
     * Notes that the module has had a secured caller. From now on, an outbound call without a parent or caller counts
     * as secured, since it may be that caller's work on another thread.
     */
    public void securedCallerSeen() {
        hadSecuredCaller = true;
    }

    TreeKeys treeKeys() {
        return treeKeys;
    }

    DuplicateCalls duplicates() {
        return duplicates;
    }

    OutboundWatch watch() {
        return watch;
    }

    Executor inModule() {
        return inModule;
    }

    private boolean isModelCall(String method, String path) {
        Route route = calls.context().reading().protocols().route(method, path);
        return route != null && route.kind() != Route.Kind.OTHER;
    }

    /** Whether this is a WebSocket handshake. The JDK's client hides {@code Upgrade}, so the key header counts. */
    private static boolean opensWebSocket(MapHeaders headers) {
        return "websocket".equalsIgnoreCase(headers.first("Upgrade")) || headers.first("Sec-WebSocket-Key") != null;
    }

    /**
     * Whether the request forwards a per-call key. Its receiver then joins the tree and bills the usage, so this call
     * must not.
     */
    private boolean hasTreeKey(MapHeaders headers, List<Call> ancestors) {
        return treeKeys.anyIn(headers)
                || ancestors.stream().flatMap(call -> call.treeKeys().stream()).anyMatch(headers::anyContains);
    }

    private Call open(
            ThreadContext origin,
            List<Call> ancestors,
            String method,
            URI uri,
            MapHeaders headers,
            ChunkIntervals chunks) {
        CallContext context = calls.context();
        RequestInfo info = RequestInfo.ofOutbound(
                method,
                mask(uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery())),
                uri.getPath(),
                inherit(origin.caller.over(context.capture().headers(headers)), ancestors));
        CallerAttribution attribution = calls.attribution(info);
        origin.caller.identifyIn(attribution);
        if (!origin.caller.namesCaller()
                && origin.call == null
                && (hadSecuredCaller || !context.capture().securedRoles().isEmpty())) {
            // The thread has no caller, and may be working for a secured one.
            attribution.secure();
        }
        String upstreamUri = mask(uri.toString());
        Call parent = origin.parent();
        if (parent == null && origin.call != null) {
            origin.call.attribute(attribution::copyCaller);
        }
        SpanFactory.PendingSpan span = settings.clientTelemetry()
                ? context.recording()
                        .spans()
                        .clientSpan(
                                new ClientRequest(settings.upstreamNames() ? uri.getHost() : null, port(uri), chunks),
                                parent == null ? CallSpan.NONE : parent.span())
                : SpanFactory.PendingSpan.NONE;
        Call call = calls.openOutbound(info, attribution, span, parent, ancestors);
        call.update(open -> {
            open.overrides.upstreamUri = upstreamUri;
            open.overrides.vendorKeys = VendorKeys.of(uri, headers);
        });
        origin.caller.tag(call);
        return call;
    }

    /**
     * Inherits the chat and session ids. Unlike a child that arrives over HTTP, an outbound call shares its parent's
     * session.
     */
    private static CapturedHeaders inherit(CapturedHeaders own, List<Call> ancestors) {
        CapturedHeaders headers = own.with(VendorKeys.maskInHeaders(own.collected()), own.tags());
        for (Call ancestor : ancestors) {
            CapturedHeaders above = ancestor.read(open -> open.attribution.headers());
            headers = headers.overriddenBy(above.chatId(), "", above.sessionId());
        }
        return headers;
    }

    private String mask(String uri) {
        return VendorKeys.maskInUri(calls.context().capture().maskUri(uri));
    }

    private static int port(URI uri) {
        return uri.getPort() >= 0
                ? uri.getPort()
                : requireNonNullElse(uri.getScheme(), "").equalsIgnoreCase("https") ? 443 : 80;
    }
}
