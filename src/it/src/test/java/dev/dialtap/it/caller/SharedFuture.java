package dev.dialtap.it.caller;

import dev.dialtap.api.Caller;
import dev.dialtap.api.OutboundCalls;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import okhttp3.Interceptor;
import okhttp3.Response;

/** Holds a client's first request back until a second caller has queued its own request behind that one's future. */
final class SharedFuture implements Interceptor {
    private final CompletableFuture<Boolean> queued = new CompletableFuture<>();

    @Override
    public Response intercept(Chain chain) throws IOException {
        queued.join();
        return chain.proceed(chain.request());
    }

    <T> T askTwice(Supplier<CompletableFuture<T>> ask) {
        CompletableFuture<T> first = ask.get();
        CompletableFuture<T> second;
        try (OutboundCalls.Scope other = OutboundCalls.get().onBehalfOf(Caller.ofProject("other"), "", Map.of())) {
            second = first.thenCompose(answer -> ask.get());
        }
        queued.complete(true);
        return second.join();
    }
}
