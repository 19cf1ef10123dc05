package dev.dialtap.sample.http;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The gateway's one HTTP client. */
public final class UpstreamClient implements AutoCloseable {
    // Java 17's client cannot be closed, so its selector thread is put in this group and stopped by an interrupt.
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

    /** The exception for a thread whose wait is interrupted because the application is stopping. */
    public static InterruptedIOException stopped() {
        return new InterruptedIOException("The gateway is stopping");
    }

    /**
     * Sends the request and waits for the response's headers. The request's own timeout is not used, since from Java 26
     * it covers the body too.
     */
    public UpstreamResponse send(HttpRequest request, Duration headerTimeout) throws IOException {
        CompletableFuture<HttpResponse<UpstreamResponse.Body>> pending =
                client.sendAsync(request, head -> new ChunkSubscriber());
        try {
            HttpResponse<UpstreamResponse.Body> response = pending.get(headerTimeout.toNanos(), TimeUnit.NANOSECONDS);
            Map<String, List<String>> headers = new HashMap<>();
            response.headers().map().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
            return new UpstreamResponse(response.statusCode(), headers, response.body());
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (TimeoutException e) {
            pending.cancel(true);
            throw new HttpTimeoutException("The upstream sent no headers in time");
        } catch (InterruptedException e) {
            pending.cancel(true);
            throw stopped();
        }
    }

    @Override
    public void close() {
        executor.shutdownNow();
        threads.interrupt();
    }
}
