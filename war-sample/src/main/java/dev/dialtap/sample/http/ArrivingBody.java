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

/** A response body that is read one piece ahead of its reader, who can give up waiting. The JDK's own stream cannot. */
final class ArrivingBody implements HttpResponse.BodySubscriber<Answer.Body>, Answer.Body {
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private boolean ended;

    /** Without buffers it is the end. */
    private record Arrival(
            @Nullable List<ByteBuffer> buffers, @Nullable Throwable failure) {}

    @Override
    public byte @Nullable [] next(Duration patience) throws IOException {
        while (!ended) {
            Arrival arrival = await(patience);
            if (arrival.failure() != null) {
                throw new IOException("The upstream broke off", arrival.failure());
            }
            if (arrival.buffers() == null) {
                ended = true;
            } else {
                byte[] piece = join(arrival.buffers());
                subscription.join().request(1);
                if (piece.length > 0) {
                    return piece;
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
    public CompletionStage<Answer.Body> getBody() {
        return CompletableFuture.completedStage(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
        given.request(1);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        arrivals.add(new Arrival(buffers, null));
    }

    @Override
    public void onError(Throwable failure) {
        arrivals.add(new Arrival(null, failure));
    }

    @Override
    public void onComplete() {
        arrivals.add(new Arrival(null, null));
    }

    private Arrival await(Duration patience) throws IOException {
        try {
            Arrival arrival = arrivals.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
            if (arrival == null) {
                throw new HttpTimeoutException("The upstream is silent");
            }
            return arrival;
        } catch (InterruptedException e) {
            throw Connections.stopped();
        }
    }

    private static byte[] join(List<ByteBuffer> buffers) {
        ByteBuffer all = ByteBuffer.allocate(
                buffers.stream().mapToInt(ByteBuffer::remaining).sum());
        buffers.forEach(all::put);
        return all.array();
    }
}
