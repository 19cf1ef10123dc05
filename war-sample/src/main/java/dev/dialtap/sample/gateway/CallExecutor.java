package dev.dialtap.sample.gateway;

import dev.dialtap.sample.http.Api;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.eclipse.microprofile.context.ThreadContext;

/**
 * Gives each open call a thread. The container's pool is sized for short requests, and a few hundred streams that wait
 * on it would keep every other caller out.
 */
public final class CallExecutor implements AutoCloseable {
    private static final Pattern RELAYED_HEADER = Pattern.compile(
            "(?i)content-encoding|cache-control|retry-after(-ms)?|(x-)?request-id|x-should-retry|(x|anthropic)-ratelimit-.*");

    private final ThreadContext application = ThreadContext.builder()
            .propagated(ThreadContext.APPLICATION)
            .cleared()
            .unchanged(ThreadContext.ALL_REMAINING)
            .build();
    private final ThreadPoolExecutor threads;

    public CallExecutor(int maxOpenCalls) {
        threads = new ThreadPoolExecutor(
                0,
                maxOpenCalls,
                30,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                task -> new Thread(null, task, "gateway-call", 0, false));
    }

    void answer(AsyncResponse client, Api api, Callable<ResponseRelay> work) {
        try {
            threads.execute(application.contextualRunnable(() -> {
                // Resuming writes the whole response on this thread.
                try (ResponseRelay relay = work.call()) {
                    client.resume(response(relay));
                } catch (Exception | VirtualMachineError e) {
                    client.resume(ErrorResponses.response(api, e));
                }
            }));
        } catch (RejectedExecutionException e) {
            client.resume(ErrorResponses.response(api, e));
        }
    }

    /** Cuts off the calls that are still open, and gives them a moment to end. */
    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Response response(ResponseRelay relay) {
        Response.ResponseBuilder response = Response.status(relay.answer().status());
        relay.answer().headers().forEach((name, values) -> {
            if (name.equalsIgnoreCase("content-type")) {
                response.type(mediaType(values.get(0)));
            } else if (RELAYED_HEADER.matcher(name).matches()) {
                values.forEach(value -> response.header(name, value));
            }
        });
        StreamingOutput body = relay::writeTo;
        return response.entity(relay.hasBody() ? body : null).build();
    }

    private static MediaType mediaType(String declared) {
        try {
            return MediaType.valueOf(declared);
        } catch (IllegalArgumentException malformed) {
            return MediaType.APPLICATION_OCTET_STREAM_TYPE;
        }
    }
}
