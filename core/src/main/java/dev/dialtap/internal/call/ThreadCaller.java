package dev.dialtap.internal.call;

import dev.dialtap.api.Caller;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The caller that a thread works for outside a served call: the user of a WebSocket, or a caller that the application
 * states.
 *
 * @param tokenClaims the claims of the user that the container authenticated
 * @param headers the headers of the socket's handshake, with the chat id that the application states
 * @param statedTags the application's tags, whose names are not checked yet
 */
record ThreadCaller(
        @Nullable Map<String, ?> tokenClaims,
        @Nullable Caller caller,
        boolean secured,
        CapturedHeaders headers,
        Map<String, String> statedTags) {
    static final ThreadCaller NOBODY = new ThreadCaller(null, null, false, CapturedHeaders.NONE, Map.of());

    /** A nested {@code onBehalfOf} replaces the caller, but a secured thread stays secured. */
    ThreadCaller stating(Caller stated, String chatId, Map<String, String> tags) {
        Map<String, String> allTags = new LinkedHashMap<>(statedTags);
        allTags.putAll(tags);
        CapturedHeaders withChat = headers.overriddenBy(chatId, "", null);
        return new ThreadCaller(tokenClaims, stated, secured || stated.secured(), withChat, allTags);
    }

    boolean namesCaller() {
        return tokenClaims != null || caller != null;
    }

    /** A call's own headers, overridden by those of the handshake or the application. */
    CapturedHeaders over(CapturedHeaders own) {
        if (headers.equals(CapturedHeaders.NONE)) {
            return own;
        }
        Map<String, String> tags = new TreeMap<>(own.tags());
        tags.putAll(headers.tags());
        return own.overriddenBy(headers.chatId(), headers.jobTitle(), headers.sessionId())
                .with(own.collected(), tags);
    }

    /** Copies this caller before the call opens, so that a secured caller's bodies are never buffered. */
    void identifyIn(CallerAttribution attribution) {
        if (secured) {
            attribution.secure();
        }
        if (tokenClaims != null) {
            attribution.token(tokenClaims);
        }
        if (caller != null) {
            attribution.state(caller);
        }
    }

    void tag(Call call) {
        statedTags.forEach((name, value) -> call.handle().tag(name, value));
    }
}
