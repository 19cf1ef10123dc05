package dev.dialtap.sample.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.sample.http.Api;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.RequestBody;
import dev.dialtap.sample.http.Upstream;
import dev.dialtap.sample.http.UpstreamClient;
import dev.dialtap.sample.http.UpstreamResponse;
import dev.dialtap.sample.settings.Deployment;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A configured deployment, reached over HTTP. */
record RemoteUpstream(Deployment deployment, UpstreamClient httpClient, Duration silenceTimeout) implements Upstream {
    @Override
    public UpstreamResponse send(Request request) throws IOException {
        RequestBody body = request.body();
        Optional<JsonValue> options =
                request.api() == Api.CHAT && deployment.includeUsage() ? optionsWithUsage(body) : Optional.empty();
        return httpClient.send(prepare(request.api(), "", request.metadata())
                .POST(options.map(body::publisherWithStreamOptions).orElseGet(body::publisher))
                .build());
    }

    @Override
    public UpstreamResponse fetch(String responseId, Metadata metadata) throws IOException {
        String segment = URLEncoder.encode(responseId, UTF_8).replace("+", "%20");
        return httpClient.send(prepare(Api.RESPONSES, "/" + segment, metadata).build());
    }

    /** Empty where there is nothing to change, or where the options are malformed, which is the upstream's to say. */
    private static Optional<JsonValue> optionsWithUsage(RequestBody body) {
        if (!body.member("stream").equals(Optional.of(JsonValue.TRUE))) {
            return Optional.empty();
        }
        JsonValue given =
                body.has("stream_options") ? body.member("stream_options").orElse(null) : JsonValue.NULL;
        JsonValue present = JsonValue.NULL.equals(given) ? JsonValue.EMPTY_JSON_OBJECT : given;
        if (!(present instanceof JsonObject options) || options.getBoolean("include_usage", false)) {
            return Optional.empty();
        }
        JsonObjectBuilder changed = JsonText.object();
        options.forEach(changed::add);
        return Optional.of(changed.add("include_usage", true).build());
    }

    private HttpRequest.Builder prepare(Api api, String rest, Metadata metadata) {
        URI base = deployment.endpoint();
        String url = base.getScheme() + "://" + base.getRawAuthority()
                + base.getRawPath().replaceFirst("/+$", "") + api.path() + rest + query(metadata.query());
        metadata.sentTo().accept(url);
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url)).timeout(silenceTimeout);
        if (base.getUserInfo() != null) {
            request.setHeader(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(base.getUserInfo().getBytes(UTF_8)));
        }
        String key = deployment.apiKey();
        if (key != null && api == Api.MESSAGES) {
            request.setHeader("x-api-key", key);
        } else if (key != null) {
            // OpenAI reads the one, Azure and DIAL the other.
            request.setHeader("Authorization", "Bearer " + key).setHeader("Api-Key", key);
        }
        metadata.headers().forEach(request::setHeader);
        return request;
    }

    /** The endpoint's own parameters go before, and in place of, the caller's. */
    private String query(List<String> callers) {
        String configured = deployment.endpoint().getRawQuery();
        List<String> own = configured == null ? List.of() : List.of(configured.split("&", -1));
        Set<String> taken = own.stream().map(ClientRequest::parameterName).collect(Collectors.toSet());
        String query = Stream.concat(
                        own.stream(),
                        callers.stream().filter(parameter -> !taken.contains(ClientRequest.parameterName(parameter))))
                .collect(Collectors.joining("&"));
        return query.isEmpty() ? "" : "?" + query;
    }
}
