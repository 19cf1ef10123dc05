package dev.dialtap.anthropic;

import com.anthropic.core.RequestOptions;
import com.anthropic.core.http.Headers;
import com.anthropic.core.http.HttpClient;
import com.anthropic.core.http.HttpRequest;
import com.anthropic.core.http.HttpRequestBody;
import com.anthropic.core.http.HttpResponse;
import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The adapter for anthropic-java's HTTP client. */
record TappedHttpClient(HttpClient client, Supplier<OutboundCalls.Origin> origin) implements HttpClient {
    @Override
    public HttpResponse execute(HttpRequest request, RequestOptions options) {
        OutboundCall call = begin(request);
        return call == null
                ? client.execute(request, options)
                : answered(call, sending(call, () -> client.execute(request, options)));
    }

    @Override
    public CompletableFuture<HttpResponse> executeAsync(HttpRequest request, RequestOptions options) {
        OutboundCall call = begin(request);
        return call == null
                ? client.executeAsync(request, options)
                : call.follow(
                        sending(call, () -> client.executeAsync(request, options)),
                        response -> answered(call, response),
                        call::failed);
    }

    @Override
    public void close() {
        client.close();
    }

    private @Nullable OutboundCall begin(HttpRequest request) {

        OutboundCall call = null;
        try (OutboundCalls.Scope entered = origin.get().enter()) {
            call = OutboundCalls.get()
                    .begin(request.method().name(), URI.create(request.url()), toMap(request.headers()))
                    .orElse(null);
            // Only a repeatable body can be written here and still be sent. The SDK's JSON bodies are repeatable.
            HttpRequestBody body = request.body().orElse(null);
            if (call != null && body != null && body.repeatable()) {
                body.writeTo(call.requestBody(OutputStream.nullOutputStream()));
            }
        } catch (RuntimeException ignored) {
            // Ignored: the client will hit the same bad URL or body, and report it.
        }
        return call;
    }

    private static <T> T sending(OutboundCall call, Supplier<T> send) {
        try (OutboundCalls.Scope sending = call.sending()) {
            return send.get();
        } catch (Throwable e) {
            // Catch Throwable, because the SDK is written in Kotlin and throws checked exceptions without declaring
            // them.
            call.failed(e);
            throw e;
        }
    }

    private static HttpResponse answered(OutboundCall call, HttpResponse response) {
        call.responseStarted(response.statusCode(), toMap(response.headers()));
        return new TappedResponse(response, call.responseBody(response.body()), call);
    }

    private static Map<String, List<String>> toMap(Headers headers) {
        return headers.names().stream().collect(Collectors.toMap(name -> name, headers::values));
    }

    private record TappedResponse(HttpResponse response, InputStream body, OutboundCall call) implements HttpResponse {
        @Override
        public int statusCode() {
            return response.statusCode();
        }

        @Override
        public Headers headers() {
            return response.headers();
        }

        @Override
        public void close() {
            call.closed();
            response.close();
        }
    }
}
