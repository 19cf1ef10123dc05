package dev.dialtap.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.LlmApi;
import dev.dialtap.api.Usage;
import dev.dialtap.call.Ancestry;
import dev.dialtap.call.Bodies;
import dev.dialtap.call.CallResult;
import dev.dialtap.call.Charges;
import dev.dialtap.call.Entry;
import dev.dialtap.call.Outcome;
import dev.dialtap.call.Route;
import dev.dialtap.capture.HeaderFacts;
import dev.dialtap.capture.Identity;
import dev.dialtap.wire.RequestSummary;
import dev.dialtap.wire.ResponseReader;
import dev.dialtap.wire.ResponseSummary;
import dev.dialtap.wire.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Finished calls, as the rest of the module hands them to accounting. */
final class Results {
    static final Instant ARRIVAL = Instant.parse("2026-03-01T12:00:00Z");
    static final Identity CALLER = new Identity("team-a", "user-hash", "{\"roles\":[\"dev\"]}", false);
    static final Ancestry ANCESTRY =
            new Ancestry("a".repeat(32), "b".repeat(16), List.of("app"), CALLER, "chat-1", "analyst", "alice");
    static final String QUESTION = "{\"input\":\"Grüße\"}";

    private static final RequestSummary BACKGROUND = new RequestSummary(
            null, null, true, null, null, null, null, null, null, null, null, null, null, null, List.of());

    private Results() {}

    static Entry entry(String deployment, Usage usage) {
        return new Entry(
                CALLER,
                HeaderFacts.NONE,
                deployment,
                List.of(),
                null,
                new Entry.Trace("a".repeat(32), Tokens.random(8), null, null),
                new Entry.Request("HTTP/1.1", "POST", "/v1/responses", ARRIVAL),
                new Entry.Response(200, null, Outcome.COMPLETED, 5, null),
                Charges.unpriced(usage),
                new Bodies.Kept(Text.of(QUESTION), Text.EMPTY, null));
    }

    /** A call with no tokens of its own. */
    static CallResult application(String name) {
        return plain(entry(name, null));
    }

    /** A call of the deployment {@code model} with that many prompt tokens. */
    static CallResult model(long tokens) {
        return plain(entry("model", Usage.of(tokens, 0)));
    }

    static CallResult plain(Entry entry) {
        return result(entry, false, null, RequestSummary.NONE, ResponseSummary.NONE);
    }

    static CallResult queued(String id) {
        return creating(entry("model", null), "alice", stored(id, "queued"));
    }

    /** A background call that was answered with this body. */
    static CallResult creating(Entry entry, String owner, String body) {
        return result(entry, false, owner, BACKGROUND, read(LlmApi.OPENAI_RESPONSES, body));
    }

    static CallResult fetch(String body) {
        return fetch("alice", body);
    }

    static CallResult fetch(String owner, String body) {
        Entry entry = entry("model", null).withBodies(new Bodies.Kept(Text.EMPTY, Text.of(body), null));
        return result(entry, true, owner, RequestSummary.NONE, read(LlmApi.OPENAI_RESPONSES, body));
    }

    /** A stored response without usage. */
    static String stored(String id, String status) {
        return "{\"id\":\"%s\",\"object\":\"response\",\"status\":\"%s\",\"usage\":null}".formatted(id, status);
    }

    /** A stored response that used 40 tokens, which cost 5. */
    static String finished(String id) {
        return stored(id, "completed")
                .replace("null", "{\"input_tokens\":30,\"output_tokens\":10,\"total_tokens\":40}");
    }

    static ResponseSummary read(LlmApi api, String body) {
        ResponseReader reader = new ResponseReader(api, 4096);
        byte[] bytes = body.getBytes(UTF_8);
        reader.write(bytes, 0, bytes.length);
        return reader.finish();
    }

    private static CallResult result(
            Entry entry, boolean fetch, String owner, RequestSummary request, ResponseSummary response) {
        return new CallResult(
                entry,
                new Route(LlmApi.OPENAI_RESPONSES, fetch ? Route.Kind.FETCH : Route.Kind.GENERATE, null, false),
                owner,
                request,
                response,
                new CallResult.Timing(Duration.ofMillis(5), null, null),
                CallResult.Upstream.NONE);
    }
}
