package dev.dialtap.sample.echo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.sample.http.Answer;
import dev.dialtap.sample.http.Connections;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Server-sent events, at a pace that can be watched. */
final class Events {
    private Events() {}

    /** An event whose data repeats its name as {@code type}. Each further member starts with its comma. */
    static String named(String type, String members) {
        return "event: " + type + "\ndata: {\"type\":\"" + type + "\"" + members + "}\n\n";
    }

    static Answer paced(List<String> events, Duration pause) {
        Iterator<String> rest = events.iterator();
        return new Answer(200, Map.of("content-type", List.of("text/event-stream")), patience -> {
            if (!rest.hasNext()) {
                return null;
            }
            try {
                Thread.sleep(Math.max(0, Math.min(pause.toMillis(), patience.toMillis())));
            } catch (InterruptedException e) {
                throw Connections.stopped();
            }
            if (pause.compareTo(patience) > 0) {
                throw new HttpTimeoutException("The next event is not due yet");
            }
            return rest.next().getBytes(UTF_8);
        });
    }
}
