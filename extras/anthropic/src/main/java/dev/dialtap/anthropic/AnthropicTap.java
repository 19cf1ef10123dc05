package dev.dialtap.anthropic;

import static java.util.Objects.requireNonNull;

import com.anthropic.core.http.HttpClient;
import com.anthropic.core.http.Interceptor;
import dev.dialtap.api.OutboundCalls;
import java.util.function.Supplier;

/** An interceptor for anthropic-java that logs its calls to models, on any cloud. */
public final class AnthropicTap implements Interceptor {
    private final Supplier<OutboundCalls.Origin> origin;

    /** Each request belongs to the call of the thread that sends it. */
    public AnthropicTap() {
        origin = OutboundCalls.get()::origin;
    }

    /**
     * Logs every request under the given origin. Use it for the asynchronous client, which sends from its own threads.
     */
    public AnthropicTap(OutboundCalls.Origin origin) {
        requireNonNull(origin, "origin");
        this.origin = () -> origin;
    }

    @Override
    public HttpClient intercept(HttpClient client) {
        return new TappedHttpClient(client, origin);
    }
}
