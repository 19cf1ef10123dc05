package dev.dialtap.sample.http;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What serves a deployment. */
public interface Upstream {
    UpstreamResponse send(Request request) throws IOException;

    /** Fetches, cancels or deletes a stored response. */
    UpstreamResponse sendStored(Operation operation, String responseId, Metadata metadata) throws IOException;

    /**
     * A call with a body.
     *
     * @param edits changes to the body that goes upstream
     * @param gateway the address at which this server took the call
     */
    record Request(
            Operation operation, RequestBody body, List<RequestBody.Edit> edits, Metadata metadata, URI gateway) {}

    /**
     * A request's headers and query, without its caller's credentials.
     *
     * @param query parameters as {@code name=value}, still encoded
     * @param sentTo takes the URL that the request goes to
     */
    record Metadata(Map<String, String> headers, List<String> query, Consumer<String> sentTo) {
        public static final Metadata NONE = new Metadata(Map.of(), List.of(), url -> {});
    }
}
