package dev.dialtap.sample.gateway;

import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.http.ErrorCode;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.Operation;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.eclipse.microprofile.context.ThreadContext;

/** Gives each open call a thread, since a few hundred streams would exhaust the container's pool. */
public final class CallExecutor implements AutoCloseable {
    private static final Pattern RELAYED_HEADER = Pattern.compile(
            "(?i)content-encoding|cache-control|location|www-authenticate|retry-after(-ms)?|(x-|apim-)?request-id|x-amzn-requestid|x-should-retry|(x|anthropic)-ratelimit-.*");

    private final ThreadContext application = ThreadContext.builder()
            .propagated(ThreadContext.APPLICATION)
            .cleared()
            .unchanged(ThreadContext.ALL_REMAINING)
            .build();
    private final ThreadPoolExecutor threads;
    private final Duration stopTimeout;

    public CallExecutor(int maxOpenCalls, Duration stopTimeout) {
        this.stopTimeout = stopTimeout;
        threads = new ThreadPoolExecutor(
                0,
                maxOpenCalls,
                30,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                task -> new Thread(null, task, "gateway-call", 0, false));
    }

    void execute(AsyncResponse client, TappedCall call, Operation operation, Callable<ResponseRelay> work) {
        try {
            threads.execute(application.contextualRunnable(() -> {
                // resume() writes the whole response on this thread, so the relay can be closed when it returns.
                try (ResponseRelay relay = work.call()) {
                    client.resume(response(relay));
                } catch (Exception | VirtualMachineError e) {
                    client.resume(ErrorResponses.response(call, operation, e));
                }
            }));
        } catch (RejectedExecutionException e) {
            GatewayException error = threads.isShutdown()
                    ? GatewayException.stopping()
                    : new GatewayException(ErrorCode.GATEWAY_BUSY, "The gateway has too many open calls; try again");
            client.resume(ErrorResponses.response(call, operation, error));
        }
    }

    /** Lets open calls finish, since Liberty does not wait for all of them. The rest are ended with an error. */
    @Override
    public void close() {
        threads.shutdown();
        int open = threads.getActiveCount();
        if (open > 0) {
            Logger.getLogger("dev.dialtap.sample")
                    .info("Waiting up to " + stopTimeout.toMillis() + " ms for open calls: " + open);
        }
        try {
            if (!threads.awaitTermination(stopTimeout.toMillis(), TimeUnit.MILLISECONDS)) {
                threads.shutdownNow();
                threads.awaitTermination(2, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            threads.shutdownNow();
            Thread.currentThread().interrupt();
        }
    }

    private static Response response(ResponseRelay relay) {
        Response.ResponseBuilder response = Response.status(relay.response().status());
        relay.response().headers().forEach((name, values) -> {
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
