package dev.dialtap.sample.gateway;

import dev.dialtap.api.Phase;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.http.Answer;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Passes an upstream's body to the client, unchanged and as it arrives. */
final class Relay implements AutoCloseable {
    private final Answer answer;
    private final TappedCall call;
    private final Duration silenceTimeout;
    private final Duration drain;
    private final Runnable afterWrite;
    private final long began = System.nanoTime();
    private byte @Nullable [] piece;

    /**
     * Waits for the body's first piece: until then a failure can still get a status of its own.
     *
     * @param afterWrite runs when DialTap has seen a piece and the client has not yet
     */
    Relay(Answer answer, TappedCall call, Duration silenceTimeout, Duration drain, Runnable afterWrite)
            throws IOException {
        this.answer = answer;
        this.call = call;
        this.silenceTimeout = silenceTimeout;
        this.drain = drain;
        this.afterWrite = afterWrite;
        try {
            piece = answer.body().next(silenceTimeout);
        } catch (IOException e) {
            answer.close();
            throw e;
        }
    }

    Answer answer() {
        return answer;
    }

    boolean hasBody() {
        return piece != null;
    }

    void writeTo(OutputStream client) {
        try {
            passOn(client);
        } catch (IOException clientLeft) {
            drain();
        } finally {
            answer.close();
            call.phase(Phase.UPSTREAM_BODY, Duration.ofNanos(System.nanoTime() - began));
        }
    }

    @Override
    public void close() {
        answer.close();
    }

    private void passOn(OutputStream client) throws IOException {
        // Liberty swallows the first flush, which would hold the first piece back until the second.
        client.flush();
        while (piece != null) {
            byte[] delivering = piece;
            piece = null;
            client.write(delivering);
            afterWrite.run();
            client.flush();
            piece = nextOrFail();
        }
    }

    private byte @Nullable [] nextOrFail() {
        try {
            return answer.body().next(silenceTimeout);
        } catch (IOException e) {
            call.failed(Errors.codeInMidStream(e));
            return null;
        }
    }

    /** Usage comes last, and is billed whether or not anyone still listens. */
    private void drain() {
        long deadline = System.nanoTime() + drain.toNanos();
        try {
            while (piece != null || deadline - System.nanoTime() > 0) {
                byte[] unheard =
                        piece != null ? piece : answer.body().next(Duration.ofNanos(deadline - System.nanoTime()));
                piece = null;
                if (unheard == null) {
                    return;
                }
                call.undelivered(unheard, 0, unheard.length);
            }
        } catch (IOException outOfTime) {
            // The call is already marked as aborted, and keeps what usage has come.
        }
    }
}
