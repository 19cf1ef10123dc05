package dev.dialtap.sample.echo;

import dev.dialtap.sample.http.Api;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.LruCache;
import dev.dialtap.sample.http.Upstream;
import dev.dialtap.sample.http.UpstreamResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;

/** A built-in deployment: it puts what its subclass has to say in the shape of whichever API was called. */
abstract class BuiltInDeployment implements Upstream {
    private static final int STORED_RESPONSES = 1_000;
    private static final Duration JOB_TIME = Duration.ofSeconds(1);

    private final String name;
    private final Duration delay;
    private final InstantSource clock;
    private final LruCache<String, ResponseJson> stored = new LruCache<>(STORED_RESPONSES);

    /** The chunks of an answer, and the tokens that this deployment itself spent on it. */
    record Reply(List<String> chunks, long inputTokens, long outputTokens) {}

    BuiltInDeployment(String name, Duration delay, InstantSource clock) {
        this.name = name;
        this.delay = delay;
        this.clock = clock;
    }

    abstract Reply reply(Prompt prompt, Request request) throws IOException;

    @Override
    public UpstreamResponse send(Request request) throws IOException {
        if (request.api() == Api.EMBEDDINGS) {
            return UpstreamResponse.ofJson(Prompt.parse(request.body(), json -> EmbeddingsJson.answer(name, json)));
        }
        Prompt prompt = Prompt.parse(request.body(), json -> Prompt.of(request.api(), json));
        Reply reply = reply(prompt, request);
        String id = UUID.randomUUID().toString().replace("-", "");
        Completion completion = new Completion(
                id,
                name,
                clock.instant(),
                reply.chunks(),
                prompt.truncated(),
                reply.inputTokens(),
                reply.outputTokens());
        if (request.api() == Api.RESPONSES) {
            return respond(new ResponseJson(completion, prompt.background()), prompt.stream());
        }
        boolean chat = request.api() == Api.CHAT;
        return prompt.stream()
                ? EventStreams.paced(
                        chat ? ChatCompletionJson.events(completion) : MessageJson.events(completion), delay)
                : UpstreamResponse.ofJson(chat ? ChatCompletionJson.whole(completion) : MessageJson.whole(completion));
    }

    @Override
    public UpstreamResponse fetch(String responseId, Metadata metadata) {
        ResponseJson response = stored.get(responseId).orElseThrow(GatewayException::noSuchResponse);
        boolean running = response.background()
                && clock.instant().isBefore(response.completion().created().plus(JOB_TIME));
        return UpstreamResponse.ofJson(running ? response.unfinished("in_progress") : response.whole());
    }

    private UpstreamResponse respond(ResponseJson response, boolean stream) {
        stored.put(response.id(), response);
        if (stream) {
            return EventStreams.paced(response.events(), delay);
        }
        return UpstreamResponse.ofJson(response.background() ? response.unfinished("queued") : response.whole());
    }
}
