package dev.dialtap.sample.http;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The gateway's one HTTP client. */
public final class UpstreamClient implements AutoCloseable {
    // Java 17's client cannot be closed, but its selector thread ends when interrupted, and a group can reach it.
    private final ThreadGroup threads = new ThreadGroup("gateway-client");
    private final ExecutorService executor = Executors.newFixedThreadPool(
            Math.max(4, Runtime.getRuntime().availableProcessors()),
            task -> new Thread(threads, task, "gateway-client"));
    private final HttpClient client;

    public UpstreamClient(Duration connectTimeout) {
        // HTTP/2 would put every stream on one connection, where a slow client holds up the others.
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(connectTimeout)
                .executor(executor);
        client = CompletableFuture.supplyAsync(builder::build, executor).join();
    }

    /** What a thread throws when the application's stop interrupts its wait. */
    public static InterruptedIOException stopped() {
        return new InterruptedIOException("The gateway is stopping");
    }

    /** Returns once the response's headers are there. */
    public UpstreamResponse send(HttpRequest request) throws IOException {
        try {
            HttpResponse<UpstreamResponse.Body> response = client.send(request, head -> new ChunkSubscriber());
            return new UpstreamResponse(
                    response.statusCode(), response.headers().map(), response.body());
        } catch (InterruptedException e) {
            throw stopped();
        }
    }

    @Override
    public void close() {
        executor.shutdownNow();
        threads.interrupt();
    }
}
