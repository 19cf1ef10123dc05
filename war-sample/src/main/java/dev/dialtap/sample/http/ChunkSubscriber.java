package dev.dialtap.sample.http;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A response body with a read timeout, which the JDK's own stream lacks. It reads one chunk ahead. */
final class ChunkSubscriber implements HttpResponse.BodySubscriber<UpstreamResponse.Body>, UpstreamResponse.Body {
    private final BlockingQueue<Signal> signals = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private boolean ended;

    /** A chunk, a failure or, with neither, the end. */
    private record Signal(
            @Nullable List<ByteBuffer> buffers, @Nullable Throwable failure) {}

    @Override
    public byte @Nullable [] next(Duration timeout) throws IOException {
        while (!ended) {
            Signal signal = await(timeout);
            if (signal.failure() != null) {
                throw new IOException("The upstream broke off", signal.failure());
            }
            if (signal.buffers() == null) {
                ended = true;
            } else {
                byte[] chunk = join(signal.buffers());
                subscription.join().request(1);
                if (chunk.length > 0) {
                    return chunk;
                }
            }
        }
        return null;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling has no result.
    public void abort() {
        if (!ended) {
            subscription.thenAccept(Flow.Subscription::cancel);
        }
    }

    @Override
    public CompletionStage<UpstreamResponse.Body> getBody() {
        return CompletableFuture.completedStage(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
        given.request(1);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        signals.add(new Signal(buffers, null));
    }

    @Override
    public void onError(Throwable failure) {
        signals.add(new Signal(null, failure));
    }

    @Override
    public void onComplete() {
        signals.add(new Signal(null, null));
    }

    private Signal await(Duration timeout) throws IOException {
        try {
            Signal signal = signals.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
            if (signal == null) {
                throw new HttpTimeoutException("The upstream is silent");
            }
            return signal;
        } catch (InterruptedException e) {
            throw UpstreamClient.stopped();
        }
    }

    private static byte[] join(List<ByteBuffer> buffers) {
        ByteBuffer all = ByteBuffer.allocate(
                buffers.stream().mapToInt(ByteBuffer::remaining).sum());
        buffers.forEach(all::put);
        return all.array();
    }
}
