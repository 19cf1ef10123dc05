package dev.dialtap.api;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One call that will get an entry. Any thread may use it. What is stated after the call has ended is ignored,
 * except for {@link #addUsage}.
 * Applications do not implement this interface, and later releases may add methods.
 */
public interface TappedCall {
    /** States the caller. Once a call is secured it stays so. */
    void caller(Caller caller);

    /** States the deployment, in place of the one in the path or the request's model. */
    void deployment(String name);

    /**
     * Adds a tag, such as a cost centre, to this call and to the children that begin afterwards. It replaces a tag of
     * that name from a header or the parent, and a blank value removes one.
     *
     * @param name 1 to 64 ASCII letters, digits, dots, hyphens and underscores, logged in lower case. A tag with an
     *     invalid name, or beyond the limit of 16 tags, is left out with a warning
     * @param value cut at 256 bytes
     */
    default void tag(String name, String value) {}

    /** States where the call was sent. Credentials in the URI are masked. */
    void upstreamUri(String uri);

    /** States the id that the vendor gave the request. It is needed only if its header is not passed on to the client. */
    default void upstreamRequestId(String id) {}

    /**
     * States the headers of the upstream's answer, before its body is passed on. They can name the model that answered
     * and the vendor's project, which are unknown if those headers do not reach the client.
     */
    default void upstreamHeaders(Map<String, List<String>> headers) {}

    /** States the call's own usage, in place of any in its response body and of any that was stated before. */
    void usage(Usage usage);

    /**
     * Adds to the call's own usage, such as for each of several model calls. Keep this object to call it from a
     * streaming callback. Usage that is added after the call has ended gets an entry of its own, as the call's child.
     */
    default void addUsage(Usage usage) {}

    /** States how many upstream requests the call took. */
    void upstreamAttempts(int attempts);

    /** States whether the upstream cached the prompt, and up to which path of the request. */
    void upstreamCache(String breakpointPath, boolean stored);

    /** States how long a phase of the call took. */
    void phase(Phase phase, Duration duration);

    /** Marks the call as failed where no status, body or exception shows it. Give a short code, never a message. */
    void failed(String errorType);

    /** Hands over response bytes that arrived after the client left, so that their usage still counts. */
    void undelivered(byte[] bytes, int offset, int length);

    /**
     * Hands over response bytes that the application keeps from the client on purpose, such as a usage event that the
     * client did not ask for. They are read and logged in their place among the bytes that it writes.
     */
    default void withheld(byte[] bytes, int offset, int length) {}

    /** The id in the response bytes written so far. */
    Optional<String> responseId();

    /** The W3C {@code traceparent} of the call's span; empty without an OpenTelemetry SDK. */
    Optional<String> traceparent();

    /**
     * Issues a secret key with which other calls {@linkplain #joinParent join} this one as its children. The key works
     * on any server that shares the store, until this call ends. State the caller and the deployment first. Empty if
     * this call is not logged or has ended.
     *
     * @throws NestingLimitException if the call tree is already as deep as it may be
     */
    Optional<String> issueKey();

    /**
     * Makes this call a child of the open call that issued the key, with that call's caller.
     *
     * @return whether the key is live; refuse the request if it is not
     * @throws StoreUnavailableException if the key cannot be checked; answer 503
     * @throws NestingLimitException if the call tree is full
     * @throws IllegalStateException if this call has already joined another parent, or issued a key
     */
    boolean joinParent(String key);

    /**
     * States, in the application's own terms, who owns the background job that this call may start. Children inherit
     * it. It is stored as it is, so give an id, not a credential.
     */
    void owner(String owner);

    /** What this call, or the one it is nested in, stated as {@link #owner(String)}. */
    Optional<String> owner();

    /**
     * The background job with this response id, whichever server started it.
     *
     * @throws StoreUnavailableException if the store cannot be asked; answer 503
     */
    Optional<BackgroundJob> backgroundJob(String responseId);
}
