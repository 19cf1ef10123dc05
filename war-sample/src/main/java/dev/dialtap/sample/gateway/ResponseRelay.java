package dev.dialtap.sample.gateway;

import dev.dialtap.api.Phase;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.gateway.ResponseBody.Part;
import dev.dialtap.sample.http.UpstreamResponse;
import dev.dialtap.sample.settings.GatewaySettings;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** Passes an upstream's body to the client as it arrives, and all of it to DialTap. */
final class ResponseRelay implements AutoCloseable {
    private final UpstreamResponse response;
    private final ResponseBody body;
    private final TappedCall call;
    private final GatewaySettings settings;
    private final Runnable afterWrite;
    private final Queue<Part> pending = new ArrayDeque<>();
    private final long start = System.nanoTime();
    private boolean ended;

    /**
     * Runs {@code afterWrite} between writing a part and flushing it, when DialTap has seen it but the client has not.
     */
    ResponseRelay(
            UpstreamResponse response,
            ResponseBody body,
            TappedCall call,
            GatewaySettings settings,
            Runnable afterWrite) {
        this.response = response;
        this.body = body;
        this.call = call;
        this.settings = settings;
        this.afterWrite = afterWrite;
    }

    /** Waits for that much of the body, or its end, so that an early failure can still be answered with an error status. */
    void readAhead(int bytes) throws IOException {
        try {
            for (long read = 0; !ended && read < bytes; ) {
                read += read(settings.timeouts().silence());
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    UpstreamResponse response() {
        return response;
    }

    boolean hasBody() {
        return !pending.isEmpty();
    }

    void writeTo(OutputStream client) {
        try {
            // Flush once now. Liberty ignores the first flush, which would hold the first part back until the second.
            client.flush();
            writePending(client);
            while (!ended) {
                readOrFail();
                writePending(client);
            }
        } catch (IOException clientLeft) {
            drain();
        } finally {
            close();
            call.phase(Phase.UPSTREAM_BODY, Duration.ofNanos(System.nanoTime() - start));
        }
    }

    @Override
    public void close() {
        response.close();
    }

    private void writePending(OutputStream client) throws IOException {
        for (Part part; (part = pending.poll()) != null; ) {
            if (part.withheld()) {
                call.withheld(part.bytes(), 0, part.bytes().length);
            } else {
                client.write(part.bytes());
                afterWrite.run();
            }
        }
        client.flush();
    }

    private void readOrFail() {
        try {
            read(settings.timeouts().silence());
        } catch (IOException e) {
            ended = true;
            call.failed(ErrorResponses.classify(e).code().text());
            pending.addAll(body.errorParts(e));
        }
    }

    /** Queues the next chunk's parts, and returns their size in bytes. */
    private long read(Duration timeout) throws IOException {
        List<Part> parts = body.next(timeout);
        if (parts == null) {
            ended = true;
            return 0;
        }
        pending.addAll(parts);
        return parts.stream().mapToLong(part -> part.bytes().length).sum();
    }

    /** Reads the rest of the response after the client has left, since the usage comes last and is still billed. */
    private void drain() {
        long deadline = System.nanoTime() + settings.timeouts().drain().toNanos();
        try {
            while (true) {
                pending.forEach(part -> call.undelivered(part.bytes(), 0, part.bytes().length));
                pending.clear();
                long left = deadline - System.nanoTime();
                if (ended || left <= 0) {
                    return;
                }
                read(Duration.ofNanos(
                        Math.min(left, settings.timeouts().silence().toNanos())));
            }
        } catch (IOException timedOutOrBroken) {
            // The call is already marked as aborted, and keeps what usage has come.
        }
    }
}
