package dev.dialtap.sample.echo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.sample.http.UpstreamClient;
import dev.dialtap.sample.http.UpstreamResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Server-sent events, with a delay before each. */
final class EventStreams {
    private EventStreams() {}

    /** An event whose data repeats its name as {@code type}. {@code members} is empty or starts with a comma. */
    static String named(String type, String members) {
        return "event: " + type + "\ndata: {\"type\":\"" + type + "\"" + members + "}\n\n";
    }

    static UpstreamResponse paced(List<String> events, Duration delay) {
        Iterator<String> rest = events.iterator();
        return new UpstreamResponse(200, Map.of("content-type", List.of("text/event-stream")), timeout -> {
            if (!rest.hasNext()) {
                return null;
            }
            try {
                Thread.sleep(Math.max(0, Math.min(delay.toMillis(), timeout.toMillis())));
            } catch (InterruptedException e) {
                throw UpstreamClient.stopped();
            }
            if (delay.compareTo(timeout) > 0) {
                throw new HttpTimeoutException("The next event is not due yet");
            }
            return rest.next().getBytes(UTF_8);
        });
    }
}
