package dev.dialtap.internal.call;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.BodyBuffer;
import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.body.BudgetShare;
import dev.dialtap.internal.body.ContentDecoder;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.RequestReader;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.ResponseReader;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.Timing;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The two bodies of an LLM call as they pass: read for their metadata, and kept while that is allowed. Not thread-safe. */
final class BodyCapture {
    private final LlmProtocol protocol;
    private final int cap;
    private final BudgetShare budgetShare;
    private final LongSupplier elapsedNanos;

    private RequestReader requestReader;
    private ResponseReader responseReader;
    private @Nullable RequestParameters request;
    private @Nullable ContentDecoder requestDecoding;
    private @Nullable ContentDecoder responseDecoding;
    private @Nullable Duration firstChunk;
    private @Nullable Duration firstToken;

    // Both null once the bodies are released.
    private @Nullable BodyBuffer requestBody;
    private @Nullable BodyBuffer responseBody;

    /** What the bodies said. Where they were released, for whatever reason, {@code bodies} is the budget's omission. */
    record Result(RequestParameters request, ResponseMetadata response, Bodies bodies, Timing timing) {
        static Result empty(Duration total) {
            return new Result(
                    RequestParameters.NONE, ResponseMetadata.NONE, Bodies.EMPTY, new Timing(total, null, null));
        }
    }

    BodyCapture(
            LlmProtocol protocol,
            int cap,
            long declaredRequestLength,
            BudgetShare budgetShare,
            LongSupplier elapsedNanos) {
        this.protocol = protocol;
        this.cap = cap;
        this.budgetShare = budgetShare;
        this.elapsedNanos = elapsedNanos;
        requestReader = new RequestReader(protocol);
        responseReader = new ResponseReader(protocol, cap);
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

    void responseHeaders(Function<String, @Nullable String> header) {
        responseReader.headers(header);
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
        requestReader = new RequestReader(protocol);
        requestBody = requestBody == null ? null : new BodyBuffer(cap, -1);
    }

    @Nullable
    String responseId() {
        return responseReader.id();
    }

    Route answered(Route asked) {
        return responseReader.answered(asked);
    }

    ResponseMetadata responseSoFar() {
        return responseReader.soFar();
    }

    long responseEvents() {
        return responseReader.events();
    }

    /** Forgets response bytes that the container discarded before they were sent. */
    void restartResponse() {
        if (responseDecoding != null) {
            responseDecoding.close();
        }
        responseDecoding = null;
        responseReader = new ResponseReader(protocol, cap);
        firstChunk = null;
        firstToken = null;
        if (responseBody == null) {
            responseReader.stopAssembling();
        } else {
            responseBody = new BodyBuffer(cap, -1);
        }
    }

    void releaseBodies() {
        requestBody = null;
        responseBody = null;
        responseReader.stopAssembling();
        budgetShare.releaseAll();
    }

    Result finish(Duration total, boolean succeeded) {
        RequestParameters asked = request();
        if (responseDecoding != null) {
            responseDecoding.finish();
        }
        ResponseMetadata response = responseReader.finish();
        if (succeeded && response.usage() == null && response.ending() == ResponseMetadata.Ending.UNREAD) {
            response = response.withUsage(requestReader.usage());
        }
        boolean responseLost = responseDecoding != null && responseDecoding.lostBytes();
        Bodies bodies = Bodies.Omitted.BUDGET;
        if (requestBody != null && responseBody != null) {
            BodyText requestText = requestBody.toText(requestDecoding != null && requestDecoding.lostBytes());
            bodies = new Bodies.Kept(
                    requestReader.render(requestText),
                    responseReader.render(responseBody.toText(responseLost)),
                    responseReader.assembled());
        }
        return new Result(
                asked,
                responseLost ? withUnreadEnding(response) : response,
                bodies,
                new Timing(total, firstChunk, firstToken));
    }

    /** Gives back the permits and the inflaters' native memory. */
    void close() {
        budgetShare.releaseAll();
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
        if (budgetShare.covers(responseReader.heldBytes() + body.capacityFor(length) + other.capacity())) {
            body.append(bytes, offset, length);
        } else {
            releaseBodies();
        }
    }

    /** A body that could not be decoded to its end says nothing about how it ended. */
    private static ResponseMetadata withUnreadEnding(ResponseMetadata read) {
        boolean cutShort =
                read.ending() == ResponseMetadata.Ending.BROKEN_OFF || read.ending() == ResponseMetadata.Ending.EMPTY;
        return cutShort ? read.withEnding(ResponseMetadata.Ending.UNREAD) : read;
    }
}
