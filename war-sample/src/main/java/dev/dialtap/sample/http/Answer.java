package dev.dialtap.sample.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** An upstream's response, with its body still to come. Closing it aborts what is left. */
public record Answer(int status, Map<String, List<String>> headers, Body body) implements AutoCloseable {
    /** A body in the pieces that it arrives in. */
    public interface Body {
        /**
         * The next piece, or null at the end.
         *
         * @throws HttpTimeoutException if none comes within the time
         */
        byte @Nullable [] next(Duration patience) throws IOException;

        default void abort() {}
    }

    public static Answer ofJson(String json) {
        Queue<byte[]> pieces = new ArrayDeque<>(List.of(json.getBytes(UTF_8)));
        return new Answer(200, Map.of("content-type", List.of("application/json")), patience -> pieces.poll());
    }

    /** The rest of the body, if it comes within the time and the size. */
    public byte[] readAll(Duration time, int maxBytes) throws IOException {
        long deadline = System.nanoTime() + time.toNanos();
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] piece; (piece = body.next(Duration.ofNanos(deadline - System.nanoTime()))) != null; ) {
            if (piece.length > maxBytes - all.size()) {
                throw new IOException("The answer is larger than " + maxBytes + " bytes");
            }
            all.writeBytes(piece);
        }
        return all.toByteArray();
    }

    @Override
    public void close() {
        body.abort();
    }
}
