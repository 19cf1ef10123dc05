package dev.dialtap.okhttp;

import static java.util.Objects.requireNonNull;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/** An application interceptor that logs calls to models. Add it last, so that it sees each retry of the others. */
public final class OkHttpTap implements Interceptor {
    private final OutboundCalls calls = OutboundCalls.get();
    private final Function<Call, OutboundCalls.@Nullable Origin> origins;

    /** Each request belongs to the call of the thread that sends it. */
    public OkHttpTap() {
        origins = call -> null;
    }

    /** Each request belongs to this origin, for an SDK that sends from threads of its own. */
    public OkHttpTap(OutboundCalls.Origin origin) {
        requireNonNull(origin, "origin");
        origins = call -> origin;
    }

    private OkHttpTap(Map<Call, OutboundCalls.Origin> noted) {
        origins = noted::get;
    }

    /** The client with this interceptor. An enqueued request, too, belongs to the thread that called {@code newCall}. */
    public static OkHttpClient wrap(OkHttpClient client) {
        Map<Call, OutboundCalls.Origin> noted = Collections.synchronizedMap(new WeakHashMap<>());
        EventListener.Factory listeners = client.eventListenerFactory();
        return client.newBuilder()
                .eventListenerFactory(call -> {
                    noted.put(call, OutboundCalls.get().origin());
                    return listeners.create(call);
                })
                .addInterceptor(new OkHttpTap(noted))
                .build();
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Request request = chain.request();
        OutboundCall call = request.tag(OutboundCall.class) == null ? begin(request, chain.call()) : null;
        if (call == null) {
            return chain.proceed(request);
        }
        RequestBody body = request.body();
        TappedRequestBody tapped = body == null ? null : new TappedRequestBody(body, call);
        Request sent = request.newBuilder()
                .method(request.method(), tapped)
                .tag(OutboundCall.class, call)
                .build();
        try {
            return answered(call, chain.proceed(sent), request, chain.call());
        } catch (IOException | RuntimeException | Error e) {
            if (tapped != null) {
                tapped.copyIfUnsent();
            }
            end(call, chain.call(), e);
            throw e;
        }
    }

    /** OkHttp reports a cancellation, and its own call timeout, as an {@code IOException}. */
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
            return calls.begin(
                            request.method(),
                            request.url().uri(),
                            request.headers().toMultimap())
                    .orElse(null);
        } catch (RuntimeException notAUri) {
            return null;
        }
    }

    private static Response answered(OutboundCall call, Response response, Request original, Call exchange) {
        call.responseStarted(response.code(), response.headers().toMultimap());
        ResponseBody body = response.body();
        if (body == null) {
            call.completed();
            return response;
        }
        // An interceptor that retries with the response's request must not find the tag.
        Request last = response.request();
        Request shown = last.newBuilder()
                .method(last.method(), last.body() instanceof TappedRequestBody ? original.body() : last.body())
                .tag(OutboundCall.class, null)
                .build();
        return response.newBuilder()
                .request(shown)
                .body(new TappedResponseBody(body, call, exchange))
                .build();
    }
}
