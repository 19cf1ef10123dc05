package dev.dialtap.sample.gateway;

import dev.dialtap.sample.http.Operation;
import dev.dialtap.sample.http.UpstreamResponse;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A body of server-sent events. It is passed on in whole events, so that an error event can follow at any point. */
final class EventStreamBody implements ResponseBody {
    private final UpstreamResponse.Body upstream;
    private final Options options;
    private final SseSplitter splitter = new SseSplitter();
    private final StreamMonitor monitor = new StreamMonitor();
    private boolean ended;

    /**
     * How to relay a request's stream.
     *
     * @param withholdUsage whether to keep the usage chunk from the client, because only the gateway asked for it
     */
    record Options(Operation operation, boolean withholdUsage) {}

    EventStreamBody(UpstreamResponse.Body upstream, Options options) {
        this.upstream = upstream;
        this.options = options;
    }

    @Override
    public @Nullable List<Part> next(Duration timeout) throws IOException {
        if (ended) {
            return null;
        }
        List<Part> parts = new ArrayList<>();
        byte[] chunk = nextChunk(timeout);
        if (chunk != null) {
            splitter.split(chunk, segment -> parts.add(part(segment)));
            return parts;
        }
        ended = true;
        Part rest = part(splitter.takeRest());
        if (!monitor.mayEndHere()) {
            throw new EOFException("The stream ended before its last event");
        }
        return rest.bytes().length == 0 ? null : List.of(rest);
    }

    @Override
    public List<Part> errorParts(IOException failure) {
        return List.of(new Part(monitor.errorEvent(options.operation(), ErrorResponses.classify(failure)), false));
    }

    private byte @Nullable [] nextChunk(Duration timeout) throws IOException {
        try {
            return upstream.next(timeout);
        } catch (IOException e) {
            if (monitor.sawLastEvent()) {
                return null;
            }
            throw e;
        }
    }

    private Part part(SseSplitter.Segment segment) {
        boolean onlyUsage = monitor.observe(segment);
        return new Part(segment.bytes(), onlyUsage && options.withholdUsage());
    }
}
