package dev.dialtap.okhttp;

import dev.dialtap.api.OutboundCall;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.function.Supplier;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the attempts at one request, and is stored as the request's tag. An interceptor after the tap, such as that of
 * Google's SDK, may retry after an error status. Only a network interceptor sees those attempts. Not thread-safe.
 */
final class Attempts {
    private static final int SWITCHING_PROTOCOLS = 101;

    private final Call exchange;
    private final Supplier<@Nullable OutboundCall> begin;
    private final @Nullable TappedRequestBody body;
    private @Nullable OutboundCall unanswered;

    Attempts(OutboundCall first, Supplier<@Nullable OutboundCall> begin, Call exchange, @Nullable RequestBody body) {
        this.exchange = exchange;
        this.begin = begin;
        this.body = body == null ? null : new TappedRequestBody(body, first);
        unanswered = first;
    }

    /** The network interceptor. A redirect or a reconnection stays a part of its attempt. */
    static Response onNetwork(Interceptor.Chain chain) throws IOException {
        Attempts attempts = chain.request().tag(Attempts.class);
        if (attempts == null) {
            return chain.proceed(chain.request());
        }
        attempts.beginIfAnswered();
        Response response = chain.proceed(chain.request());
        return response.code() >= 400 ? attempts.answered(response) : response;
    }

    Request tapped(Request request) {
        return request.newBuilder()
                .method(request.method(), body)
                .tag(Attempts.class, this)
                .build();
    }

    /** Wraps the response's body so that it ends the attempt, unless the network interceptor has wrapped it already. */
    Response answered(Response response) {
        OutboundCall call = take();
        if (call == null) {
            return response;
        }
        call.responseStarted(response.code(), response.headers().toMultimap());
        ResponseBody answer = response.body();
        if (answer == null || response.code() == SWITCHING_PROTOCOLS) {
            call.completed();
            return response;
        }
        return response.newBuilder()
                .body(new TappedResponseBody(answer, call, exchange))
                .build();
    }

    void failed(Throwable failure) {
        // A retry that cannot connect never reaches the network interceptor, so begin its attempt here.
        if (failure instanceof ConnectException || failure instanceof UnknownHostException) {
            beginIfAnswered();
        }
        OutboundCall call = take();
        if (call != null) {
            OkHttpTap.end(call, exchange, failure);
        }
    }

    private void beginIfAnswered() {
        if (unanswered == null) {
            OutboundCall next = begin.get();
            if (next != null && body != null) {
                body.copyNextTo(next);
            }
            unanswered = next;
        }
    }

    private @Nullable OutboundCall take() {
        OutboundCall call = unanswered;
        unanswered = null;
        if (call != null && body != null) {
            body.copyIfUnsent();
        }
        return call;
    }
}
