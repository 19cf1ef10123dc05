package dev.dialtap.sample.echo;

import dev.dialtap.sample.http.Answer;
import dev.dialtap.sample.http.Api;
import dev.dialtap.sample.http.Recent;
import dev.dialtap.sample.http.Refusal;
import dev.dialtap.sample.http.Upstream;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;

/** A built-in deployment: it puts what its subclass has to say in the shape of whichever API was called. */
abstract class StandIn implements Upstream {
    private static final int STORED_RESPONSES = 1_000;
    private static final Duration JOB_TIME = Duration.ofSeconds(1);

    private final String name;
    private final Duration pause;
    private final InstantSource clock;
    private final Recent<String, ResponsesShape> stored = new Recent<>(STORED_RESPONSES);

    /** The pieces of an answer, and the tokens that this deployment itself spent on it. */
    record Reply(List<String> pieces, long inputTokens, long outputTokens) {}

    StandIn(String name, Duration pause, InstantSource clock) {
        this.name = name;
        this.pause = pause;
        this.clock = clock;
    }

    abstract Reply reply(Prompt prompt, Request request) throws IOException;

    @Override
    public Answer send(Request request) throws IOException {
        if (request.api() == Api.EMBEDDINGS) {
            return Answer.ofJson(Prompt.digest(request.body(), json -> Embeddings.answer(name, json)));
        }
        Prompt prompt = Prompt.digest(request.body(), json -> Prompt.of(request.api(), json));
        Reply reply = reply(prompt, request);
        String id = UUID.randomUUID().toString().replace("-", "");
        Completion completion = new Completion(
                id, name, clock.instant(), reply.pieces(), prompt.cut(), reply.inputTokens(), reply.outputTokens());
        if (request.api() == Api.RESPONSES) {
            return respond(new ResponsesShape(completion, prompt.background()), prompt.stream());
        }
        boolean chat = request.api() == Api.CHAT;
        return prompt.stream()
                ? Events.paced(chat ? ChatShape.events(completion) : MessagesShape.events(completion), pause)
                : Answer.ofJson(chat ? ChatShape.whole(completion) : MessagesShape.whole(completion));
    }

    @Override
    public Answer fetch(String responseId, Envelope envelope) {
        ResponsesShape response = stored.get(responseId).orElseThrow(Refusal::noSuchResponse);
        boolean running = response.background()
                && clock.instant().isBefore(response.completion().created().plus(JOB_TIME));
        return Answer.ofJson(running ? response.unfinished("in_progress") : response.whole());
    }

    private Answer respond(ResponsesShape response, boolean stream) {
        stored.put(response.id(), response);
        if (stream) {
            return Events.paced(response.events(), pause);
        }
        return Answer.ofJson(response.background() ? response.unfinished("queued") : response.whole());
    }
}
