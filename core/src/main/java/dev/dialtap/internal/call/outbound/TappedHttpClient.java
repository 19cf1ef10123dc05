package dev.dialtap.internal.call.outbound;

import static dev.dialtap.internal.call.outbound.HttpExchangeTee.around;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.util.ModuleLoaders;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The adapter for {@code java.net.http}, which has no interceptors. */
final class TappedHttpClient extends HttpClient {
    private final HttpClient client;
    private final DefaultOutboundCalls calls;
    private final @Nullable ClassLoader home = ModuleLoaders.current();

    TappedHttpClient(HttpClient client, DefaultOutboundCalls calls) {
        this.client = client;
        this.calls = calls;
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        OutboundCall call = begin(request, handler);
        if (call == null) {
            return client.send(request, handler);
        }
        try (OutboundCalls.Scope sending = call.sending()) {
            return client.send(around(request, call), around(handler, call));
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            call.failed(e);
            throw e;
        }
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        return sendAsync(request, handler, null);
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> handler, @Nullable PushPromiseHandler<T> pushes) {
        OutboundCall call = begin(request, handler);
        if (call == null) {
            return client.sendAsync(request, handler, pushes);
        }
        try (OutboundCalls.Scope sending = call.sending()) {
            return ResponseFuture.of(client.sendAsync(around(request, call), around(handler, call), pushes), call);
        } catch (RuntimeException | Error e) {
            call.failed(e);
            throw e;
        }
    }

    private @Nullable OutboundCall begin(HttpRequest request, @Nullable BodyHandler<?> handler) {
        if (handler == null) {
            return null;
        }
        Optional<OutboundCall> call = calls.begin(
                TappedHttpClient.class,
                home,
                request.method(),
                request.uri(),
                request.headers().map());
        call.ifPresent(OutboundCall::onTheWire);
        return call.orElse(null);
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return client.cookieHandler();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return client.connectTimeout();
    }

    @Override
    public Redirect followRedirects() {
        return client.followRedirects();
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return client.proxy();
    }

    @Override
    public SSLContext sslContext() {
        return client.sslContext();
    }

    @Override
    public SSLParameters sslParameters() {
        return client.sslParameters();
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return client.authenticator();
    }

    @Override
    public Version version() {
        return client.version();
    }

    @Override
    public Optional<Executor> executor() {
        return client.executor();
    }

    @Override
    public WebSocket.Builder newWebSocketBuilder() {
        return new TappedWebSocketBuilder(
                client.newWebSocketBuilder(),
                (uri, headers) -> calls.begin(TappedHttpClient.class, home, "GET", uri, headers));
    }

    // The next five override methods of Java 21, which this class is not compiled against.

    public void close() throws InterruptedException {
        forward("close");
    }

    public void shutdown() throws InterruptedException {
        forward("shutdown");
    }

    public void shutdownNow() throws InterruptedException {
        forward("shutdownNow");
    }

    public boolean isTerminated() throws InterruptedException {
        return forward("isTerminated");
    }

    public boolean awaitTermination(Duration duration) throws InterruptedException {
        return forward("awaitTermination", duration);
    }

    /** Calls a Java 21 method of the wrapped client, and returns whether it returned true. Does nothing on Java 17. */
    private boolean forward(String name, Object... arguments) throws InterruptedException {
        Optional<Method> method = Arrays.stream(HttpClient.class.getMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst();
        try {
            return method.isPresent() && method.get().invoke(client, arguments) instanceof Boolean result && result;
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof InterruptedException interrupted) {
                throw interrupted;
            }
            throw e.getCause() instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
