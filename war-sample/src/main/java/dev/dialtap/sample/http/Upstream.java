package dev.dialtap.sample.http;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What serves a deployment. */
public interface Upstream {
    Answer send(Request request) throws IOException;

    /** Asks for a stored response. */
    Answer fetch(String responseId, Envelope envelope) throws IOException;

    /** A call on its way to a deployment, with the address at which this server took it. */
    record Request(Api api, RequestBody body, Envelope envelope, URI gateway) {}

    /**
     * What goes with a request, with none of its caller's credentials.
     *
     * @param query parameters as {@code name=value}, still encoded
     * @param sentTo takes the URL that the request goes to
     */
    record Envelope(Map<String, String> headers, List<String> query, Consumer<String> sentTo) {
        public static final Envelope PLAIN = new Envelope(Map.of(), List.of(), url -> {});
    }
}
