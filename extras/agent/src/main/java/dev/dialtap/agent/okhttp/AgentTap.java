package dev.dialtap.agent.okhttp;

import dev.dialtap.api.OutboundCalls;
import dev.dialtap.okhttp.OkHttpTap;
import java.io.IOException;
import java.util.List;
import java.util.function.BinaryOperator;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okhttp3.WebSocketListener;
import org.jspecify.annotations.Nullable;

/** Maps a client and the arguments of its method to a tapped call or WebSocket, and a callback to one that runs in the sender's origin. */
public final class AgentTap implements BinaryOperator<@Nullable Object> {
    private static final List<String> SDK_PACKAGES = List.of("com.openai.", "com.anthropic.", "com.google.genai.");

    @Override
    public @Nullable Object apply(@Nullable Object target, @Nullable Object argument) {
        if (argument instanceof Callback callback) {
            return completesSdkFuture(callback)
                    ? null
                    : new CallbackInOrigin(callback, OutboundCalls.get().origin());
        }
        if (!(target instanceof OkHttpClient client
                        && argument instanceof Object[] arguments
                        && arguments[0] instanceof Request request)
                || hasTap(client)) {
            return null;
        }
        if (arguments.length > 1 && arguments[1] instanceof WebSocketListener listener) {
            // The handshake runs on OkHttp's thread and without event listeners, so the tap is given its origin here.
            return client.newBuilder()
                    .addInterceptor(new OkHttpTap(OutboundCalls.get().origin()))
                    .build()
                    .newWebSocket(request, listener);
        }
        // The client is wrapped for each call, because applications with and without DialTap may share it.
        return arguments.length == 1 ? OkHttpTap.wrap(client).newCall(request) : null;
    }

    /** An SDK's callback runs every stage of its future, also those of other callers, so it must not get the sender's origin. */
    private static boolean completesSdkFuture(Callback callback) {
        return SDK_PACKAGES.stream().anyMatch(callback.getClass().getName()::startsWith);
    }

    /** Matches by class name, since a tap that the application added comes from another class loader. */
    private static boolean hasTap(OkHttpClient client) {
        return client.interceptors().stream()
                .anyMatch(interceptor -> interceptor.getClass().getName().endsWith(".okhttp.OkHttpTap"));
    }

    /** Runs the callback in the request's context, because a tool loop sends its next request from the callback. */
    private record CallbackInOrigin(Callback callback, OutboundCalls.Origin origin) implements Callback {
        @Override
        public void onFailure(Call call, IOException cause) {
            try (OutboundCalls.Scope entered = origin.enter()) {
                callback.onFailure(call, cause);
            }
        }

        @Override
        public void onResponse(Call call, Response response) throws IOException {
            ResponseBody body = response.body();
            // The callback of an untapped response gets no origin: it may read a feed for hours, and act for other
            // callers.
            if (body == null || !body.getClass().getSimpleName().equals("TappedResponseBody")) {
                callback.onResponse(call, response);
                return;
            }
            try (OutboundCalls.Scope entered = origin.enter()) {
                callback.onResponse(call, response);
            }
        }
    }
}
