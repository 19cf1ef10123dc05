package dev.dialtap.internal.liberty;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.websocket.EndpointConfig;
import org.jspecify.annotations.Nullable;

/** Finds the WebSocket that a handshake request created, for which there is no standard API. */
public final class WebSocketUpgrade {
    private WebSocketUpgrade() {}

    /**
     * The new socket's own configuration, whose user properties become its session's. Null if the handshake was
     * refused.
     */
    public static @Nullable EndpointConfig configOf(HttpServletRequest handshake) {
        try {
            Object handler = handshake
                    .getClass()
                    .getMethod(PrivateName.UPGRADE_HANDLER.member())
                    .invoke(handshake);
            return handler == null
                    ? null
                    : (EndpointConfig) PrivateName.SOCKET_CONFIG.read(handler.getClass(), handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The server's WebSocket classes are not Liberty's", e);
        }
    }
}
