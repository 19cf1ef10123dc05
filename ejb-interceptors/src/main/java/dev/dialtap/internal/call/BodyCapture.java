package dev.dialtap.internal.call;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.BodyBuffer;
import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.body.BudgetShare;
import dev.dialtap.internal.body.ContentDecoder;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.RequestReader;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.ResponseReader;
import dev.dialtap.api.LlmApi;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The two bodies of an LLM call as they pass: read for their facts, and kept while that is allowed. Not thread-safe. */
final class BodyCapture {
    private final LlmApi api;
    private final int cap;
    private final BudgetShare allowance;
    private final LongSupplier elapsedNanos;

    private RequestReader requestReader;
    private ResponseReader responseReader;
    private @Nullable RequestParameters request;
    private @Nullable ContentDecoder requestDecoding;
    private @Nullable ContentDecoder responseDecoding;
    private @Nullable Duration firstChunk;
    private @Nullable Duration firstToken;

    // Both null once the bodies are let go.
    private @Nullable BodyBuffer requestBody;
    private @Nullable BodyBuffer responseBody;

    /** What the bodies said. Where they were let go, for whatever reason, {@code bodies} is the budget's omission. */
    record Reading(
            RequestParameters request,
            ResponseMetadata response,
            Bodies bodies,
            @Nullable Duration firstChunk,
            @Nullable Duration firstToken) {
        static final Reading NONE = new Reading(RequestParameters.NONE, ResponseMetadata.NONE, Bodies.EMPTY, null, null);
    }

    BodyCapture(LlmApi api, int cap, long declaredRequestLength, BudgetShare allowance, LongSupplier elapsedNanos) {
        this.api = api;
        this.cap = cap;
        this.allowance = allowance;
        this.elapsedNanos = elapsedNanos;
        requestReader = new RequestReader(api);
        responseReader = new ResponseReader(api, cap);
        requestBody = new BodyBuffer(cap, declaredRequestLength);
        responseBody = new BodyBuffer(cap, -1);
    }

    void requestBytes(byte[] bytes, int offset, int length, @Nullable String encoding) {
        if (request != null) {
            return;
        }
        if (requestDecoding == null) {
            requestDecoding = new ContentDecoder(encoding, this::readRequest);
        }
        requestDecoding.write(bytes, offset, length);
    }

    void responseBytes(byte[] bytes, int offset, int length, @Nullable String encoding) {
        if (responseDecoding == null) {
            responseDecoding = new ContentDecoder(encoding, this::readResponse);
        }
        responseDecoding.write(bytes, offset, length);
    }

    /** Ends the request body. */
    RequestParameters request() {
        if (request == null) {
            if (requestDecoding != null) {
                requestDecoding.finish();
            }
            request = requestReader.finish();
        }
        return request;
    }

    /** A parser stops at the last brace, so the end of a body of unknown length may never be seen. */
    RequestParameters requestSoFar() {
        return request != null ? request : requestReader.finish();
    }

    /** Whether the application read a request that is no JSON here, such as one in Brotli or UTF-16. */
    boolean isRequestOpaque() {
        return requestDecoding != null && !requestReader.isReadable();
    }

    /** Forgets the request bytes so far, because a filter hands the application others. */
    void restartRequest() {
        if (requestDecoding != null) {
            requestDecoding.close();
        }
        requestDecoding = null;
        request = null;
        requestReader = new RequestReader(api);
        requestBody = requestBody == null ? null : new BodyBuffer(cap, -1);
    }

    @Nullable
    String responseId() {
        return responseReader.id();
    }

    /** Forgets response bytes that the container discarded before they were sent. */
    void restartResponse() {
        if (responseDecoding == null) {
            return;
        }
        responseDecoding.close();
        responseDecoding = null;
        responseReader = new ResponseReader(api, cap);
        firstChunk = null;
        firstToken = null;
        if (responseBody == null) {
            responseReader.stopAssembling();
        } else {
            responseBody = new BodyBuffer(cap, -1);
        }
    }

    void letBodiesGo() {
        requestBody = null;
        responseBody = null;
        responseReader.stopAssembling();
        allowance.releaseAll();
    }

    Reading finish() {
        RequestParameters asked = request();
        if (responseDecoding != null) {
            responseDecoding.finish();
        }
        ResponseMetadata response = responseReader.finish();
        boolean responseLost = responseDecoding != null && responseDecoding.lostBytes();
        Bodies bodies = Bodies.Omitted.BUDGET;
        if (requestBody != null && responseBody != null) {
            BodyText requestText = requestBody.toText(requestDecoding != null && requestDecoding.lostBytes());
            bodies = new Bodies.Kept(requestText, responseBody.toText(responseLost), response.assembled());
        }
        return new Reading(asked, responseLost ? withUnreadEnding(response) : response, bodies, firstChunk, firstToken);
    }

    /** Gives back the permits and the inflaters' native memory. */
    void close() {
        allowance.releaseAll();
        if (requestDecoding != null) {
            requestDecoding.close();
        }
        if (responseDecoding != null) {
            responseDecoding.close();
        }
    }

    private void readRequest(byte[] bytes, int offset, int length) {
        requestReader.write(bytes, offset, length);
        keep(requestBody, responseBody, bytes, offset, length);
    }

    private void readResponse(byte[] bytes, int offset, int length) {
        responseReader.write(bytes, offset, length);
        if (firstChunk == null && responseReader.hasEvent()) {
            firstChunk = Duration.ofNanos(elapsedNanos.getAsLong());
        }
        if (firstChunk != null && firstToken == null && responseReader.hasOutput()) {
            firstToken = Duration.ofNanos(elapsedNanos.getAsLong());
        }
        keep(responseBody, requestBody, bytes, offset, length);
    }

    private void keep(@Nullable BodyBuffer body, @Nullable BodyBuffer other, byte[] bytes, int offset, int length) {
        if (body == null || other == null) {
            return;
        }
        if (allowance.covers(responseReader.heldBytes() + body.capacityFor(length) + other.capacity())) {
            body.append(bytes, offset, length);
        } else {
            letBodiesGo();
        }
    }

    /** A body that could not be decoded to its end says nothing about how it ended. */
    private static ResponseMetadata withUnreadEnding(ResponseMetadata read) {
        boolean cutShort =
                read.ending() == ResponseMetadata.Ending.BROKEN_OFF || read.ending() == ResponseMetadata.Ending.EMPTY;
        return cutShort ? read.withEnding(ResponseMetadata.Ending.UNREAD) : read;
    }
}
