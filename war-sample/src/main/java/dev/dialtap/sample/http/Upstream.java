package dev.dialtap.sample.http;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What serves a deployment. */
public interface Upstream {
    UpstreamResponse send(Request request) throws IOException;

    /** Asks for a stored response. */
    UpstreamResponse fetch(String responseId, Metadata metadata) throws IOException;

    /** A call on its way to a deployment, with the address at which this server took it. */
    record Request(Api api, RequestBody body, Metadata metadata, URI gateway) {}

    /**
     * What goes with a request, with none of its caller's credentials.
     *
     * @param query parameters as {@code name=value}, still encoded
     * @param sentTo takes the URL that the request goes to
     */
    record Metadata(Map<String, String> headers, List<String> query, Consumer<String> sentTo) {
        public static final Metadata PLAIN = new Metadata(Map.of(), List.of(), url -> {});
    }
}
