package dev.dialtap.sample.gateway;

import dev.dialtap.api.Phase;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.http.UpstreamResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Passes an upstream's body to the client, unchanged and as it arrives. */
final class ResponseRelay implements AutoCloseable {
    private final UpstreamResponse answer;
    private final TappedCall call;
    private final Duration silenceTimeout;
    private final Duration drain;
    private final Runnable afterWrite;
    private final long start = System.nanoTime();
    private byte @Nullable [] chunk;

    /**
     * Waits for the body's first chunk: until then a failure can still get a status of its own.
     *
     * @param afterWrite runs when DialTap has seen a chunk and the client has not yet
     */
    ResponseRelay(
            UpstreamResponse answer, TappedCall call, Duration silenceTimeout, Duration drain, Runnable afterWrite)
            throws IOException {
        this.answer = answer;
        this.call = call;
        this.silenceTimeout = silenceTimeout;
        this.drain = drain;
        this.afterWrite = afterWrite;
        try {
            chunk = answer.body().next(silenceTimeout);
        } catch (IOException e) {
            answer.close();
            throw e;
        }
    }

    UpstreamResponse answer() {
        return answer;
    }

    boolean hasBody() {
        return chunk != null;
    }

    void writeTo(OutputStream client) {
        try {
            passOn(client);
        } catch (IOException clientLeft) {
            drain();
        } finally {
            answer.close();
            call.phase(Phase.UPSTREAM_BODY, Duration.ofNanos(System.nanoTime() - start));
        }
    }

    @Override
    public void close() {
        answer.close();
    }

    private void passOn(OutputStream client) throws IOException {
        // Liberty swallows the first flush, which would hold the first chunk back until the second.
        client.flush();
        while (chunk != null) {
            byte[] delivering = chunk;
            chunk = null;
            client.write(delivering);
            afterWrite.run();
            client.flush();
            chunk = nextOrFail();
        }
    }

    private byte @Nullable [] nextOrFail() {
        try {
            return answer.body().next(silenceTimeout);
        } catch (IOException e) {
            call.failed(ErrorResponses.codeInMidStream(e));
            return null;
        }
    }

    /** Usage comes last, and is billed whether or not anyone still listens. */
    private void drain() {
        long deadline = System.nanoTime() + drain.toNanos();
        try {
            while (chunk != null || deadline - System.nanoTime() > 0) {
                byte[] undelivered =
                        chunk != null ? chunk : answer.body().next(Duration.ofNanos(deadline - System.nanoTime()));
                chunk = null;
                if (undelivered == null) {
                    return;
                }
                call.undelivered(undelivered, 0, undelivered.length);
            }
        } catch (IOException outOfTime) {
            // The call is already marked as aborted, and keeps what usage has come.
        }
    }
}
