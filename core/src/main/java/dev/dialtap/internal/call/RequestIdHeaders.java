package dev.dialtap.internal.call;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The response headers that carry a vendor's request id, which its support asks for. */
final class RequestIdHeaders {
    // The most specific first, since a proxy may add an x-request-id of its own.
    private static final List<String> NAMES =
            List.of("request-id", "x-amzn-requestid", "x-request-id", "apim-request-id");

    private RequestIdHeaders() {}

    static @Nullable String find(Function<String, @Nullable String> header) {
        for (String name : NAMES) {
            String id = header.apply(name);
            if (id != null && !id.isBlank()) {
                return id.strip();
            }
        }
        return null;
    }
}
