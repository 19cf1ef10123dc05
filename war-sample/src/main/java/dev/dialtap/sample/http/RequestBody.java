package dev.dialtap.sample.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import jakarta.json.JsonValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.http.HttpRequest;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A request's bytes, held in small pages until it is closed. */
public final class RequestBody implements AutoCloseable {
    static final int PAGE = 1 << 16;
    private static final int MAX_MEMBER_BYTES = 4096;

    private final AtomicReference<List<byte[]>> pages;
    private final int length;
    private final Runnable release;
    private final Map<String, TopLevelMembers.Span> members;

    RequestBody(List<byte[]> pages, int length, Runnable release) {
        this.pages = new AtomicReference<>(pages);
        this.length = length;
        this.release = release;
        members = new TopLevelMembers(index -> pages.get(index / PAGE)[index % PAGE], length)
                .find(Set.of("model", "stream", "stream_options"));
    }

    public int length() {
        return length;
    }

    public InputStream open() {
        return slice(0, length);
    }

    /** The small top-level member {@code model}, {@code stream} or {@code stream_options}. */
    public Optional<JsonValue> member(String name) {
        return Optional.ofNullable(members.get(name))
                .filter(span -> span.end() - span.start() <= MAX_MEMBER_BYTES)
                .flatMap(span -> JsonText.parse(slice(span.start(), span.end())));
    }

    public boolean has(String name) {
        return members.containsKey(name);
    }

    /** The body for one upstream request. It is let go as soon as it is sent. */
    public HttpRequest.BodyPublisher publisher() {
        return splice(0, 0, "");
    }

    /** Like {@link #publisher()}, with other {@code stream_options} beside its {@code stream} and every other byte kept. */
    public HttpRequest.BodyPublisher publisherWithStreamOptions(JsonValue options) {
        TopLevelMembers.Span old = members.get("stream_options");
        int afterStream = requireNonNull(members.get("stream")).end();
        return old == null
                ? splice(afterStream, afterStream, ",\"stream_options\":" + options)
                : splice(old.start(), old.end(), options.toString());
    }

    @Override
    public void close() {
        if (!requireNonNull(pages.getAndSet(List.of())).isEmpty()) {
            release.run();
        }
    }

    private HttpRequest.BodyPublisher splice(int from, int to, String replacement) {
        byte[] inserted = replacement.getBytes(UTF_8);
        long total = (long) length - (to - from) + inserted.length;
        if (total == 0) {
            return HttpRequest.BodyPublishers.noBody();
        }
        Supplier<InputStream> spliced = () ->
                new SequenceInputStream(Collections.enumeration(
                        List.of(slice(0, from), new ByteArrayInputStream(inserted), slice(to, length)))) {
                    @Override
                    public void close() {
                        RequestBody.this.close();
                    }
                };
        return HttpRequest.BodyPublishers.fromPublisher(HttpRequest.BodyPublishers.ofInputStream(spliced), total);
    }

    /** It holds no page itself: the HTTP client keeps its request for as long as the answer streams. */
    private InputStream slice(int start, int end) {
        return new InputStream() {
            private int position = start;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] target, int offset, int most) throws IOException {
                if (position == end) {
                    return -1;
                }
                List<byte[]> held = requireNonNull(pages.get());
                if (held.isEmpty()) {
                    throw new IOException("The request body has been let go");
                }
                int count = Math.min(Math.min(most, end - position), PAGE - position % PAGE);
                System.arraycopy(held.get(position / PAGE), position % PAGE, target, offset, count);
                position += count;
                return count;
            }
        };
    }
}
