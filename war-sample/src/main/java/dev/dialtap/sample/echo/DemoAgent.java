package dev.dialtap.sample.echo;

import dev.dialtap.sample.http.Answer;
import dev.dialtap.sample.http.Api;
import dev.dialtap.sample.http.Connections;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.Refusal;
import jakarta.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.InstantSource;

/** The application {@code demo-agent}. Like a real one, it calls back over HTTP with its per-call key: {@code echo}, twice. */
public final class DemoAgent extends StandIn {
    public static final String NAME = "demo-agent";
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int LARGEST_ANSWER = 1 << 20;

    private final Connections connections;

    public DemoAgent(Connections connections, Duration pause, InstantSource clock) {
        super(NAME, pause, clock);
        this.connections = connections;
    }

    @Override
    public Answer send(Request request) throws IOException {
        if (request.api() == Api.EMBEDDINGS) {
            throw Refusal.badRequest(NAME + " makes no embeddings; ask " + Echo.NAME);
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
                        parent.gateway().resolve("openai/deployments/" + Echo.NAME + Api.CHAT.path()))
                .timeout(PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString("""
                        {"messages":[{"role":"user","content":%s}]}""".formatted(JsonText.quote(question))));
        parent.envelope().headers().forEach(request::setHeader);
        try (Answer answer = connections.send(
                request.setHeader("Content-Type", "application/json").build())) {
            byte[] body = answer.readAll(PATIENCE, LARGEST_ANSWER);
            if (answer.status() == 200
                    && JsonText.parse(new ByteArrayInputStream(body)).orElse(null) instanceof JsonObject completion) {
                return completion
                        .getJsonArray("choices")
                        .getJsonObject(0)
                        .getJsonObject("message")
                        .getString("content", "");
            }
            throw new Refusal(
                    502, "upstream_failed", NAME + " called " + Echo.NAME + " and got status " + answer.status());
        }
    }
}
