package dev.dialtap.api;

import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Logs the calls that the application makes to models, if {@code analytics.outboundCalls} is on. Any thread may use it.
 * Applications do not implement this interface, and later releases may add methods.
 */
public interface OutboundCalls {
    /** The one instance. It needs no injection, since client libraries create their own objects. */
    static OutboundCalls get() {
        return OutboundCallsHolder.INSTANCE;
    }

    /**
     * Begins one attempt at a request, as a child of this thread's call.
     *
     * @return empty if the request is not logged: the setting is off, the path belongs to no LLM API, or a higher-level
     *     adapter is already logging it
     */
    Optional<OutboundCall> begin(String method, URI uri, Map<String, List<String>> headers);

    /**
     * False if {@link #begin} would skip every request with this method and URI, WebSocket upgrades aside. Use it in an
     * adapter that changes how a request is sent, and must decide before the headers are known.
     */
    default boolean mayLog(String method, URI uri) {
        return true;
    }

    /** A client that sends through the given one, and logs its calls to models. */
    HttpClient wrap(HttpClient client);

    /**
     * A filter to {@code register} with a Jakarta REST client that DialTap does not reach by itself, such as one of
     * another implementation.
     */
    Object restClientFilter();

    /**
     * States whom this thread's outbound calls are for, until the scope is closed. The caller and chat of a parent call
     * take precedence, but a secured caller's bodies always stay out of the log.
     *
     * @param chatId the entries' {@code chat.id}; may be empty
     */
    Scope onBehalfOf(Caller caller, String chatId);

    /** Like {@link #onBehalfOf(Caller, String)}, with tags for the entries, which override a parent's tags. */
    default Scope onBehalfOf(Caller caller, String chatId, Map<String, String> tags) {
        return onBehalfOf(caller, chatId);
    }

    /** This thread's call and stated caller, for requests that another thread will send. */
    Origin origin();

    /**
     * An origin for the outbound calls made while serving a request that DialTap does not log, as in another web
     * framework. The settings say how to read the caller from the claims, and the chat, session and tags from the
     * headers.
     *
     * @param claims the claims of the authenticated user; empty for an anonymous request
     * @param inRole whether that user has a role
     */
    default Origin originOfRequest(Map<String, ?> claims, Predicate<String> inRole, Map<String, List<String>> headers) {
        return origin();
    }

    /** The parent call and the caller that a thread's outbound calls are attributed to. */
    interface Origin {
        /** Makes this the origin of the current thread's calls, until the scope is closed. */
        Scope enter();
    }

    /** A binding to the current thread. Close the scope on the thread that opened it. */
    interface Scope extends AutoCloseable {
        @Override
        void close();
    }
}
