package dev.dialtap.sample.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.auth.Credentials;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What is taken from a request on the container's thread, for a worker to go on with.
 *
 * @param headers those that may go upstream
 * @param query the parameters that may go upstream, still encoded
 * @param gateway this server's own address, from the socket, since a client can forge {@code Host}
 */
record ClientRequest(
        TappedCall call,
        Credentials credentials,
        Map<String, String> headers,
        List<String> query,
        long declaredLength,
        URI gateway) {
    // Named one by one, so that no credential goes upstream, wherever a caller puts it.
    private static final List<String> HEADERS = List.of(
            "Accept",
            "Content-Type",
            "Content-Encoding",
            "User-Agent",
            "anthropic-version",
            "anthropic-beta",
            "OpenAI-Beta",
            "traceparent",
            "tracestate");
    private static final Pattern PARAMETER = Pattern.compile(
            "(api-version|beta|stream|starting_after|include_obfuscation|include(\\[]|%5[Bb]%5[Dd])?)=([\\w.,~+-]|%\\p{XDigit}{2}){0,256}");
    private static final Pattern PRINTABLE = Pattern.compile("[ -~]+");

    static ClientRequest of(HttpServletRequest request, TappedCall call) {
        Map<String, String> headers = new HashMap<>();
        for (String name : HEADERS) {
            String value = String.join(",", Collections.list(request.getHeaders(name)));
            if (PRINTABLE.matcher(value).matches()) {
                headers.put(name, value);
            }
        }
        // curl -d declares a form.
        headers.computeIfPresent(
                "Content-Type", (name, type) -> type.contains("x-www-form-urlencoded") ? "application/json" : type);
        call.traceparent().ifPresent(own -> headers.put("traceparent", own));
        List<String> query = Stream.of(
                        requireNonNullElse(request.getQueryString(), "").split("&", -1))
                .filter(PARAMETER.asMatchPredicate())
                .toList();
        return new ClientRequest(
                call, Credentials.of(request), headers, query, request.getContentLengthLong(), ownAddress(request));
    }

    static String parameterName(String parameter) {
        return parameter.split("=", 2)[0];
    }

    private static URI ownAddress(HttpServletRequest request) {
        try {
            return new URI(
                    "http",
                    null,
                    request.getLocalAddr(),
                    request.getLocalPort(),
                    request.getContextPath() + "/",
                    null,
                    null);
        } catch (URISyntaxException e) {
            throw new IllegalStateException("The container gives no usable local address", e);
        }
    }
}
