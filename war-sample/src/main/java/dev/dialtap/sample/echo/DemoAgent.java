package dev.dialtap.sample.echo;

import dev.dialtap.sample.http.ErrorCode;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.Operation;
import dev.dialtap.sample.http.UpstreamClient;
import dev.dialtap.sample.http.UpstreamResponse;
import jakarta.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.InstantSource;

/**
 * The application {@code demo-agent}. Like a real agent, it calls the gateway back over HTTP with its per-call key. It
 * asks {@code echo} twice.
 */
public final class DemoAgent extends BuiltInDeployment {
    public static final String NAME = "demo-agent";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_ANSWER_BYTES = 1 << 20;

    private final UpstreamClient httpClient;

    public DemoAgent(UpstreamClient httpClient, Duration delay, InstantSource clock) {
        super(NAME, delay, clock);
        this.httpClient = httpClient;
    }

    @Override
    public UpstreamResponse send(Request request) throws IOException {
        if (request.operation() == Operation.EMBEDDINGS) {
            throw GatewayException.badRequest(NAME + " makes no embeddings; ask " + Echo.NAME);
        }
        return super.send(request);
    }

    @Override
    Reply reply(Prompt prompt, Request request) throws IOException {
        String draft = ask("Draft: " + String.join("", prompt.question()), request);
        return new Reply(Prompt.tokensOf(ask("Checked. " + draft, request)).toList(), 0, 0);
    }

    private String ask(String question, Request parent) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        parent.gateway().resolve("openai/deployments/" + Echo.NAME + Operation.CHAT.path()))
                .POST(HttpRequest.BodyPublishers.ofString("""
                        {"messages":[{"role":"user","content":%s}]}""".formatted(JsonText.quote(question))));
        parent.metadata().headers().forEach(request::setHeader);
        try (UpstreamResponse answer = httpClient.send(request.build(), TIMEOUT)) {
            byte[] body = answer.readAll(TIMEOUT, MAX_ANSWER_BYTES);
            if (answer.status() == 200
                    && JsonText.parse(new ByteArrayInputStream(body)).orElse(null) instanceof JsonObject completion) {
                return completion
                        .getJsonArray("choices")
                        .getJsonObject(0)
                        .getJsonObject("message")
                        .getString("content", "");
            }
            throw new GatewayException(
                    ErrorCode.UPSTREAM_FAILED, NAME + " called " + Echo.NAME + " and got status " + answer.status());
        }
    }
}
