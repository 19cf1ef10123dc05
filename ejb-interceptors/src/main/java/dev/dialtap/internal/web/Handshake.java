package dev.dialtap.internal.web;

import dev.dialtap.internal.call.OutboundRegistry;
import dev.dialtap.internal.call.ThreadContext;
import dev.dialtap.internal.liberty.WebSocketUpgrade;
import dev.dialtap.internal.rest.OutboundExtension;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.Session;
import java.security.Principal;
import org.jspecify.annotations.Nullable;

/** The request that opened a WebSocket. It gives the thread context for the calls that the socket's messages cause. */
final class Handshake {
    private static final String PROPERTY = Handshake.class.getName();
    private static final ThreadLocal<Handshake> UNDER_WAY = new ThreadLocal<>();

    private volatile ThreadContext origin = ThreadContext.NONE;

    private Handshake() {}

    /** Notes a WebSocket handshake, given the payload of the CDI event that starts a request context. */
    static void begin(Object payload) {
        if (payload instanceof HttpServletRequest request) {
            UNDER_WAY.remove();
            if ("websocket".equalsIgnoreCase(request.getHeader("Upgrade"))) {
                UNDER_WAY.set(new Handshake());
            }
        }
    }

    /** Attaches the caller to the socket as the handshake request ends. Only then are the user and the socket known. */
    static void end(Object payload) {
        Handshake handshake = UNDER_WAY.get();
        if (handshake == null || !(payload instanceof HttpServletRequest request)) {
            return;
        }
        UNDER_WAY.remove();
        EndpointConfig socket = WebSocketUpgrade.configOf(request);
        OutboundRegistry registry = socket == null ? null : OutboundExtension.registryOfThisModule();
        if (socket != null && registry != null) {
            Principal user = request.getUserPrincipal();
            handshake.origin = registry.originOfRequest(
                    user == null ? null : PrincipalClaims.of(user), request::isUserInRole, new ServletHeaders(request));
            socket.getUserProperties().put(PROPERTY, handshake);
        }
    }

    static @Nullable Handshake onThisThread() {
        return UNDER_WAY.get();
    }

    static @Nullable Handshake of(Session socket) {
        return socket.getUserProperties().get(PROPERTY) instanceof Handshake handshake ? handshake : null;
    }

    ThreadContext origin() {
        return origin;
    }
}
