package dev.dialtap.okhttp;

import static java.util.Objects.requireNonNull;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;
import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** An application interceptor that logs calls to models. Add it last, so that it sees other interceptors' retries. */
public final class OkHttpTap implements Interceptor {
    // The tap needs methods that OkHttp has since 3.14. With an older one it leaves every request alone.
    private static final boolean SUPPORTED = Arrays.stream(RequestBody.class.getMethods())
            .anyMatch(method -> method.getName().equals("isOneShot"));

    private final OutboundCalls calls = OutboundCalls.get();
    private final Function<Call, OutboundCalls.@Nullable Origin> origins;

    /** Each request belongs to the call of the thread that sends it. */
    public OkHttpTap() {
        origins = call -> null;
    }

    /** Logs every request under the given origin. Use it for an SDK that sends from its own threads. */
    public OkHttpTap(OutboundCalls.Origin origin) {
        requireNonNull(origin, "origin");
        origins = call -> origin;
    }

    private OkHttpTap(Map<Call, OutboundCalls.Origin> noted) {
        origins = noted::get;
    }

    /**
     * Returns the client with this interceptor added. An enqueued request belongs to the thread that called {@code
     * newCall}. Each error response is logged as its own attempt, even if an interceptor that is added later retries
     * it.
     */
    public static OkHttpClient wrap(OkHttpClient client) {
        Map<Call, OutboundCalls.Origin> noted = Collections.synchronizedMap(new WeakHashMap<>());
        EventListener.Factory listeners = client.eventListenerFactory();
        return client.newBuilder()
                .eventListenerFactory(call -> {
                    noted.put(call, OutboundCalls.get().origin());
                    return listeners.create(call);
                })
                .addInterceptor(new OkHttpTap(noted))
                .addNetworkInterceptor(SUPPORTED ? Attempts::onNetwork : chain -> chain.proceed(chain.request()))
                .build();
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Request request = chain.request();
        Call exchange = chain.call();
        OutboundCall call = SUPPORTED && request.tag(Attempts.class) == null ? begin(request, exchange) : null;
        if (call == null) {
            return chain.proceed(request);
        }
        Attempts attempts = new Attempts(call, () -> begin(request, exchange), exchange, request.body());
        try {
            return untapped(attempts.answered(chain.proceed(attempts.tapped(request))), request);
        } catch (IOException | RuntimeException | Error e) {
            attempts.failed(e);
            throw e;
        }
    }

    /**
     * Ends the call as cancelled or failed. OkHttp reports a cancellation or its call timeout as an
     * {@code IOException}.
     */
    static void end(OutboundCall call, Call exchange, Throwable failure) {
        if (exchange.isCanceled()) {
            call.closed();
        } else {
            call.failed(failure);
        }
    }

    private @Nullable OutboundCall begin(Request request, Call exchange) {
        OutboundCalls.Origin origin = origins.apply(exchange);
        try (OutboundCalls.Scope entered = (origin != null ? origin : calls.origin()).enter()) {
            Optional<OutboundCall> call = calls.begin(
                    request.method(), request.url().uri(), request.headers().toMultimap());
            call.ifPresent(OutboundCall::onTheWire);
            return call.orElse(null);
        } catch (RuntimeException notAUri) {
            return null;
        }
    }

    /**
     * Removes the tap's tag and body from the response's request, since an outer interceptor may retry with that
     * request.
     */
    private static Response untapped(Response response, Request original) {
        Request last = response.request();
        Request shown = last.newBuilder()
                .method(last.method(), last.body() instanceof TappedRequestBody ? original.body() : last.body())
                .tag(Attempts.class, null)
                .build();
        return response.newBuilder().request(shown).build();
    }
}
