package dev.dialtap.it.gateway;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.Ports;
import dev.dialtap.it.support.ServerPlan;
import dev.dialtap.it.support.Upstream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;

/** One server with the packaged sample, which several test classes share. It runs until the tests end. */
final class Sample {
    static final Upstream UPSTREAM = new Upstream();
    static final int MAX_REQUEST_BYTES = 1 << 20;

    static final String DELTA = """
            data: {"id":"c","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":{"content":"Hi"},"finish_reason":null}]}

            """;
    static final String USAGE = """
            data: {"id":"c","object":"chat.completion.chunk","created":1,"model":"m","choices":[],"usage":{"prompt_tokens":4,"completion_tokens":5,"total_tokens":9}}

            """;
    static final String DONE = "data: [DONE]\n\n";

    private static Liberty server;

    private Sample() {}

    /** The official client, with its default retries. Its calls have this {@code chat.id}. */
    static OpenAIClient openAi(String chat) {
        return OpenAIOkHttpClient.builder()
                .baseUrl(server().client().uri("/openai/v1").toString())
                .apiKey("demo-key")
                .putHeader(EntryLog.CHAT, chat)
                .build();
    }

    static AnthropicClient anthropic(String chat) {
        return AnthropicOkHttpClient.builder()
                .baseUrl(server().client().uri("/anthropic").toString())
                .apiKey("demo-key")
                .putHeader(EntryLog.CHAT, chat)
                .build();
    }

    /** A call with the demo key, over HTTP/2 or HTTP/1.1. The JDK's client cannot start with HTTP/2 in clear text. */
    static Call post(Protocol protocol, URI uri, String chat, RequestBody body) {
        return new OkHttpClient.Builder()
                .protocols(List.of(protocol))
                .readTimeout(Patience.LIMIT)
                .retryOnConnectionFailure(false)
                .build()
                .newCall(new Request.Builder()
                        .url(uri.toString())
                        .header("Api-Key", "demo-key")
                        .header(EntryLog.CHAT, chat)
                        .post(body)
                        .build());
    }

    static synchronized Liberty server() {
        try {
            if (server == null) {
                server = UPSTREAM.serving(ServerPlan.sample("gateway"), "model", "cheap", "alias", "any")
                        .property("pricing.cheap.prompt", "0.001")
                        .property("pricing.any.prompt", "0.001")
                        .property("gateway.deployments.alias.model", "vendor/real")
                        .property("gateway.deployments.any.model", "*")
                        .property("backgroundJob.scanIntervalMs", 1000)
                        .property("gateway.deployments.model.apiKey", "upstream-key")
                        .property("gateway.deployments.nowhere.endpoint", "http://localhost:" + Ports.free())
                        .property("gateway.keys.other.key", "other-key")
                        .property("gateway.maxRequestBytes", MAX_REQUEST_BYTES)
                        .property("gateway.silenceTimeoutMs", 4000)
                        .xml("<httpEndpoint id='defaultHttpEndpoint'><httpOptions readTimeout='5s'/></httpEndpoint>")
                        .server()
                        .start();
            }
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
