package dev.dialtap.internal.call;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.privacy.capture.MapHeaders;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.telemetry.ChunkIntervals;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An outbound call as an adapter sees it. */
public final class OutboundHandle implements OutboundCall {
    // The statuses logged for a call without a response. As in a proxy, 502 means it failed and 499 that it was closed.
    private static final int FAILED_UNANSWERED = 502;
    private static final int CLOSED_UNANSWERED = 499;

    // A possible duplicate waits this long after its end for the outer tap's call to end too.
    private static final Duration WAIT_FOR_OUTER = Duration.ofSeconds(2);

    final RequestFingerprint fingerprint;
    // Set and read only by the thread of a BlockingAttempt.
    BooleanSupplier insideSend = () -> true;

    private final Call call;
    private final CallContext context;
    private final ThreadContext origin;
    private final CallBody requestBody;
    private final ChunkIntervals chunks;
    private volatile DuplicateCalls.Verdict verdict = DuplicateCalls.Verdict.UNIQUE;
    private volatile @Nullable String responseIdAtEnd;
    private volatile long activeAt;
    private volatile BooleanSupplier stillWaiting = () -> true;

    OutboundHandle(
            Call call,
            ThreadContext origin,
            RequestFingerprint fingerprint,
            @Nullable String requestEncoding,
            ChunkIntervals chunks) {
        this.call = call;
        this.origin = origin;
        requestBody = call.requestBody(requestEncoding);
        this.chunks = chunks;
        this.fingerprint = fingerprint;
        context = call.registry().context();
        activeAt = now();
    }

    @Override
    public void requestBytes(ByteBuffer bytes) {
        guard(() -> copy(bytes, this::takeRequest));
    }

    @Override
    public OutputStream requestBody(OutputStream body) {
        return new OutboundRequestStream(body, this::takeRequest);
    }

    @Override
    public void responseStarted(int status, Map<String, List<String>> headers) {
        int valid = status >= 100 && status <= 999 ? status : FAILED_UNANSWERED;
        activeAt = now();
        guard(() -> {
            call.responseStarted(valid, new MapHeaders(headers)::first);
            DuplicateCalls.Verdict found = duplicates().settle(this, valid);
            if (found == DuplicateCalls.Verdict.DUPLICATE) {
                drop();
            } else if (found == DuplicateCalls.Verdict.POSSIBLE_DUPLICATE) {
                verdict = found;
            }
        });
        if (valid == Outcome.SWITCHING_PROTOCOLS) {
            // The connection is now a WebSocket, which may stay open for hours and is not parsed.
            completed();
        }
    }

    @Override
    public void responseBytes(ByteBuffer bytes) {
        guard(() -> copy(bytes, this::takeResponse));
    }

    @Override
    public InputStream responseBody(InputStream body) {
        return new OutboundResponseStream(body, this::takeResponse, this);
    }

    @Override
    public void completed() {
        end(200, open -> {});
    }

    @Override
    public void closed() {
        abort(CLOSED_UNANSWERED, Outcome.CLOSED_EARLY);
    }

    @Override
    public void failed(Throwable cause) {
        String type = FailureTracker.typeOf(cause);
        if (type.equals(CancellationException.class.getName())) {
            closed();
        } else {
            end(FAILED_UNANSWERED, open -> open.failures.add(Outcome.failed(type)));
        }
    }

    @Override
    public void awaitResponseWhile(BooleanSupplier stillWaiting) {
        this.stillWaiting = stillWaiting;
    }

    @Override
    public OutboundCalls.Scope sending() {
        return ThreadContext.current().whileSending(this).enter();
    }

    @Override
    public void onTheWire() {
        fingerprint.onTheWire();
    }

    @Override
    public <T> CompletableFuture<T> follow(
            CompletableFuture<T> response, UnaryOperator<T> onResponse, Consumer<Throwable> onFailure) {
        CompletableFuture<T> result = new CompletableFuture<>();
        CompletableFuture<?> unused = response.whenComplete((value, failure) -> {
            try (OutboundCalls.Scope entered = origin.enter()) {
                if (failure == null) {
                    result.complete(onResponse.apply(value));
                } else {
                    onFailure.accept(failure);
                    result.completeExceptionally(failure);
                }
            } catch (RuntimeException | Error e) {
                failed(e);
                result.completeExceptionally(e);
            }
        });
        unused = result.whenComplete((value, failure) -> {
            if (result.isCancelled()) {
                closed();
                response.cancel(true);
            }
        });
        return result;
    }

    @Override
    public OutboundCalls.Origin origin() {
        return origin;
    }

    /** Masks the URL on Liberty's span of a REST client request, whose query may hold the vendor's key. */
    public void maskContainerSpan(@Nullable Object spanContext) {
        String url = call.read(open -> open.overrides.upstreamUri);
        if (spanContext != null && url != null && url.contains("***")) {
            context.faults()
                    .guard("masking a span", () -> context.recording().spans().maskClientUrl(spanContext, url));
        }
    }

    boolean awaitsResponse() {
        return call.state() == Call.State.AWAITING_RESPONSE;
    }

    void noResponse() {
        if (awaitsResponse()) {
            end(FAILED_UNANSWERED, open -> open.failures.add(Outcome.failed("no_response")));
        }
    }

    /** Whether both calls got the same response, judged by its id or, if the API has none, by its checksum. */
    boolean hasSameResponseAs(OutboundHandle other) {
        String id = responseId();
        String otherId = other.responseId();
        return (id != null && otherId != null)
                ? id.equals(otherId)
                : fingerprint.response.value() == other.fingerprint.response.value();
    }

    boolean hasEnded() {
        return !call.state().isBefore(Call.State.ENDED);
    }

    /** Ends a call whose client has given up, or whose body the application neither reads nor closes. */
    void endIfAbandoned(Duration idleLimit) {
        guard(() -> {
            if (idleLimit.compareTo(Duration.ofNanos(now() - activeAt)) <= 0) {
                abort(FAILED_UNANSWERED, Outcome.ABANDONED);
            } else if (awaitsResponse() && !stillWaiting.getAsBoolean()) {
                noResponse();
            }
        });
    }

    private void takeRequest(byte[] bytes, int offset, int length) {
        activeAt = now();
        guard(() -> {
            fingerprint.request.add(bytes, offset, length);
            requestBody.write(bytes, offset, length);
        });
    }

    private void takeResponse(byte[] bytes, int offset, int length) {
        long at = now();
        activeAt = at;
        guard(() -> {
            fingerprint.response.add(bytes, offset, length);
            call.responseBody().write(bytes, offset, length);
            chunks.reached(call.read(CallDraft::responseEvents), at);
        });
    }

    /** Aborts the call. If its response is already complete, the call still counts as completed. */
    private void abort(int statusIfNone, Outcome aborted) {
        end(
                statusIfNone,
                awaitsResponse() ? open -> open.failures.add(aborted) : open -> open.failures.ifUnfinished(aborted));
    }

    private void end(int statusIfNone, Consumer<CallDraft> ending) {
        if (call.end(ending)) {
            guard(() -> conclude(call.statusOr(statusIfNone)));
        }
    }

    /**
     * Finishes the call. If two taps saw one exchange, the outer call keeps the entry because it knows the parent,
     * unless the inner call's entry is already written.
     */
    private void conclude(int finalStatus) {
        int status = call.statusOr(Call.NO_STATUS);
        boolean duplicate = status == Call.NO_STATUS
                ? duplicates().settle(this, status) == DuplicateCalls.Verdict.DUPLICATE
                : status / 100 == 2
                        && duplicates()
                                .takeInnerDuplicate(this)
                                .filter(inner -> !inner.drop())
                                .isPresent();
        if (duplicate) {
            drop();
        } else if (verdict == DuplicateCalls.Verdict.POSSIBLE_DUPLICATE) {
            responseIdAtEnd = responseId();
            context.scheduler().after(WAIT_FOR_OUTER, () -> finish(finalStatus, open -> {}));
        } else {
            finish(finalStatus, open -> {});
        }
    }

    /** Ends the call without an entry. Returns false if it is too late for that. */
    private boolean drop() {
        return finish(FAILED_UNANSWERED, CallDraft::forgetApi);
    }

    private boolean finish(int finalStatus, Consumer<CallDraft> last) {
        call.registry().outbound().watch().remove(this);
        AtomicBoolean wasOpen = new AtomicBoolean();
        Runnable finish = () -> wasOpen.compareAndSet(false, call.finish(finalStatus, last));
        try {
            // The log's writer and the sinks inherit this thread's context, and a library's own thread has no
            // application context.
            call.registry().outbound().inModule().execute(finish);
        } catch (RuntimeException moduleNotRunning) {
            finish.run();
        }
        return wasOpen.get();
    }

    private @Nullable String responseId() {
        String id = call.read(CallDraft::responseId);
        return id != null ? id : responseIdAtEnd;
    }

    private DuplicateCalls duplicates() {
        return call.registry().outbound().duplicates();
    }

    private void guard(Runnable step) {
        context.faults().guard("observing a call", step);
    }

    private long now() {
        return context.clock().nanos().getAsLong();
    }

    private static void copy(ByteBuffer bytes, ByteSink to) {
        if (bytes.hasArray()) {
            to.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
            return;
        }
        ByteBuffer rest = bytes.duplicate();
        byte[] piece = new byte[Math.min(rest.remaining(), 16384)];
        while (rest.hasRemaining()) {
            int length = Math.min(rest.remaining(), piece.length);
            rest.get(piece, 0, length);
            to.write(piece, 0, length);
        }
    }
}
