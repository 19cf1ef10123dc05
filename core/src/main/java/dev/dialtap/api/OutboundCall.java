package dev.dialtap.api;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One attempt at a request to a model. Hand it each response byte before the application gets it, then end it with
 * {@link #completed}, {@link #closed} or {@link #failed}. Only the first end counts. Any thread may use it.
 * Applications do not implement this interface, and later releases may add methods.
 */
public interface OutboundCall {
    /** Takes the buffer's remaining bytes as part of the request body, and leaves its position alone. */
    void requestBytes(ByteBuffer bytes);

    /** A stream that writes to the given one, and hands what it writes to {@link #requestBytes}. */
    OutputStream requestBody(OutputStream body);

    /**
     * Opens a scope to hold around the client library's own send, so that lower-level adapters skip the request.
     * Without the scope they read the exchange too, and their duplicate call is dropped once its response matches.
     */
    default OutboundCalls.Scope sending() {
        return () -> {};
    }

    /**
     * Marks this adapter as the last before the network, so that another client's identical request is never mistaken
     * for a duplicate of this one.
     */
    default void onTheWire() {}

    /** Takes the status and the headers, before the body. */
    void responseStarted(int status, Map<String, List<String>> headers);

    /** Takes the buffer's remaining bytes as part of the response body, and leaves its position alone. */
    void responseBytes(ByteBuffer bytes);

    /** A stream that reads the given one, hands over its bytes, and ends the call when it ends, fails or is closed. */
    InputStream responseBody(InputStream body);

    /** The response body has ended. */
    void completed();

    /** The application has closed or cancelled the call. It counts as aborted unless the answer was already whole. */
    void closed();

    /** The request or the response failed. Only the class of the cause is written. */
    void failed(Throwable cause);

    /**
     * Detects a failure to connect, for a client that does not report one. Until the response starts, a timer polls
     * {@code stillWaiting}, and fails the call as {@code no_response} once it is false.
     */
    void awaitResponseWhile(BooleanSupplier stillWaiting);

    /**
     * Wraps the client's future for the application. The result completes with what {@code onResponse} returns, and
     * does so in this call's {@link #origin}. A failure is passed to {@code onFailure}, which must end the call.
     * Cancelling the result cancels the client's future.
     */
    <T> CompletableFuture<T> follow(
            CompletableFuture<T> response, UnaryOperator<T> onResponse, Consumer<Throwable> onFailure);

    /**
     * The context in which this call began. Enter it around the application's callbacks, so that their requests get the
     * same parent as this call.
     */
    OutboundCalls.Origin origin();
}
