package dev.dialtap.langchain4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import dev.langchain4j.exception.HttpException;
import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.HttpStreamingEvent;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The adapter for LangChain4j's HTTP client. It is below the models' retries, so each attempt is a call. */
final class TappedHttpClient implements HttpClient, Closeable {
    // Older versions of LangChain4j keep only the text of an answer, and send no forms.
    private static final boolean HAS_BODY_BYTES = has(SuccessfulHttpResponse.class, "bodyBytes");
    private static final boolean HAS_FORMS = has(HttpRequest.class, "formDataFields");

    private final HttpClient client;
    private final OutboundCalls calls;
    private final FailedAttempts failedAttempts = new FailedAttempts(InstantSource.system());

    TappedHttpClient(HttpClient client, OutboundCalls calls) {
        this.client = client;
        this.calls = calls;
    }

    @Override
    public SuccessfulHttpResponse execute(HttpRequest request) {
        OutboundCall call = begin(request);
        return call == null ? client.execute(request) : answered(call, sending(call, () -> client.execute(request)));
    }

    @Override
    public CompletableFuture<SuccessfulHttpResponse> executeAsync(HttpRequest request) {
        OutboundCall call = beginIn(failedAttempts.originOfRetry(request).orElseGet(calls::origin), request);
        if (call == null) {
            return client.executeAsync(request);
        }
        return call.follow(
                sending(call, () -> client.executeAsync(request)), response -> answered(call, response), failure -> {
                    failedAttempts.add(request, call.origin());
                    failed(call, failure);
                });
    }

    @Override
    public void execute(HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
        OutboundCall call = begin(request);
        if (call == null) {
            client.execute(request, parser, listener);
            return;
        }
        try (OutboundCalls.Scope sending = call.sending()) {
            client.execute(request, new TappedParser(parser, call), new TappedListener(listener, call));
        } catch (RuntimeException | Error e) {
            failed(call, e);
            throw e;
        }
    }

    /** Each subscription sends the request anew, and so is a call of its own. */
    @Override
    public Flow.Publisher<HttpStreamingEvent> stream(HttpRequest request, ServerSentEventParser parser) {
        // The publisher is created now, so that a bad request throws where it would without this class.
        Flow.Publisher<HttpStreamingEvent> untapped = client.stream(request, parser);
        OutboundCalls.Origin origin = calls.origin();
        return subscriber -> {
            OutboundCall call = subscriber == null ? null : beginIn(origin, request);
            if (call == null) {
                untapped.subscribe(subscriber);
            } else {
                Flow.Publisher<HttpStreamingEvent> tapped =
                        sending(call, () -> client.stream(request, new TappedParser(parser, call)));
                try (OutboundCalls.Scope sending = call.sending()) {
                    tapped.subscribe(new TappedSubscriber(subscriber, call));
                }
            }
        };
    }

    @Override
    public void close() throws IOException {
        if (client instanceof Closeable closeable) {
            closeable.close();
        }
    }

    /**
     * Ends the call after a failure. LangChain4j reports an error status as an exception, with the body as its message.
     */
    static void failed(OutboundCall call, Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof HttpException refused) {
            call.responseStarted(refused.statusCode(), Map.of());
            if (refused.getMessage() != null) {
                call.responseBytes(UTF_8.encode(refused.getMessage()));
            }
            call.completed();
        } else {
            // The JDK client wraps an IOException in a bare RuntimeException, whose class says nothing.
            call.failed(
                    cause.getClass() == RuntimeException.class && cause.getCause() != null ? cause.getCause() : cause);
        }
    }

    static void inOrigin(OutboundCall call, Runnable callback) {
        try (OutboundCalls.Scope entered = call.origin().enter()) {
            callback.run();
        }
    }

    private @Nullable OutboundCall beginIn(OutboundCalls.Origin origin, HttpRequest request) {
        try (OutboundCalls.Scope entered = origin.enter()) {
            return begin(request);
        }
    }

    private @Nullable OutboundCall begin(HttpRequest request) {
        URI uri;
        try {
            uri = URI.create(request.url());
        } catch (IllegalArgumentException leftToTheClient) {
            return null;
        }
        OutboundCall call =
                calls.begin(request.method().name(), uri, request.headers()).orElse(null);
        if (call != null && request.body() != null) {
            call.requestBytes(UTF_8.encode(request.body()));
        } else if (call != null && HAS_FORMS && !request.formDataFields().isEmpty()) {
            call.requestBytes(UTF_8.encode(formFields(request.formDataFields())));
        }
        return call;
    }

    /**
     * Builds a multipart form of the request's fields, which name the model, without its files. The real form is not
     * visible here.
     */
    private static String formFields(Map<String, String> fields) {
        StringBuilder form = new StringBuilder();
        fields.forEach((name, value) -> form.append("--dialtap-form\r\nContent-Disposition: form-data; name=\"")
                .append(name)
                .append("\"\r\n\r\n")
                .append(value)
                .append("\r\n"));
        return form.append("--dialtap-form--\r\n").toString();
    }

    private static SuccessfulHttpResponse answered(OutboundCall call, SuccessfulHttpResponse response) {
        call.responseStarted(response.statusCode(), response.headers());
        byte[] body = bodyOf(response);
        if (body != null) {
            call.responseBytes(ByteBuffer.wrap(body));
        }
        call.completed();
        return response;
    }

    private static byte @Nullable [] bodyOf(SuccessfulHttpResponse response) {
        if (HAS_BODY_BYTES) {
            return response.bodyBytes();
        }
        return response.body() == null ? null : response.body().getBytes(UTF_8);
    }

    private static boolean has(Class<?> type, String name) {
        return Arrays.stream(type.getMethods())
                .anyMatch(method -> method.getName().equals(name));
    }

    private static <T> T sending(OutboundCall call, Supplier<T> send) {
        try (OutboundCalls.Scope sending = call.sending()) {
            return send.get();
        } catch (RuntimeException | Error e) {
            failed(call, e);
            throw e;
        }
    }
}
