package dev.dialtap.sample.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** An upstream's response, with lower-case header names and its body still to come. Closing it aborts the body. */
public record UpstreamResponse(int status, Map<String, List<String>> headers, Body body) implements AutoCloseable {
    /** A body in the chunks that it arrives in. */
    public interface Body {
        /**
         * The next chunk, or null at the end.
         *
         * @throws HttpTimeoutException if none comes within the time
         */
        byte @Nullable [] next(Duration timeout) throws IOException;

        default void abort() {}
    }

    public static UpstreamResponse ofJson(String json) {
        Queue<byte[]> chunks = new ArrayDeque<>(List.of(json.getBytes(UTF_8)));
        return new UpstreamResponse(200, Map.of("content-type", List.of("application/json")), timeout -> chunks.poll());
    }

    /** Whether the body is readable server-sent events. Some upstreams label a requested stream wrongly. */
    public boolean isEventStream(boolean requested) {
        String type = String.join(",", headers.getOrDefault("content-type", List.of()))
                .toLowerCase(Locale.ROOT);
        return status == 200
                && !headers.containsKey("content-encoding")
                && (type.contains("text/event-stream") || (requested && !type.contains("json")));
    }

    /** The rest of the body, if it comes within the time and the size. */
    public byte[] readAll(Duration time, int maxBytes) throws IOException {
        long deadline = System.nanoTime() + time.toNanos();
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] chunk; (chunk = body.next(Duration.ofNanos(deadline - System.nanoTime()))) != null; ) {
            if (chunk.length > maxBytes - all.size()) {
                throw new IOException("The answer is larger than " + maxBytes + " bytes");
            }
            all.writeBytes(chunk);
        }
        return all.toByteArray();
    }

    @Override
    public void close() {
        body.abort();
    }
}
