package dev.dialtap.sample.gateway;

import dev.dialtap.api.Phase;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.auth.Doorkeeper;
import dev.dialtap.sample.auth.Visitor;
import dev.dialtap.sample.http.Answer;
import dev.dialtap.sample.http.Api;
import dev.dialtap.sample.http.BodyRoom;
import dev.dialtap.sample.http.Refusal;
import dev.dialtap.sample.http.RequestBody;
import dev.dialtap.sample.http.Upstream;
import dev.dialtap.sample.settings.Deployment;
import dev.dialtap.sample.settings.GatewaySettings;
import jakarta.json.JsonString;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a call from its caller to its deployment, and tells DialTap what only a gateway knows. */
public final class Gateway {
    private static final Duration WAIT_FOR_ROOM = Duration.ofSeconds(30);

    private final GatewaySettings settings;
    private final Doorkeeper doorkeeper;
    private final Deployments deployments;
    private final BodyRoom room;
    private final Ownership ownership = new Ownership();

    private interface Asking {
        Answer ask(Upstream.Envelope envelope) throws IOException;
    }

    public Gateway(GatewaySettings settings, Doorkeeper doorkeeper, Deployments deployments) {
        this.settings = settings;
        this.doorkeeper = doorkeeper;
        this.deployments = deployments;
        room = new BodyRoom(settings.maxRequestBytes(), Runtime.getRuntime().maxMemory() / 4, WAIT_FOR_ROOM);
    }

    /** Without a deployment in the path, the request's model names it. */
    Relay post(Inbound inbound, Api api, @Nullable String deployment, InputStream content) throws IOException {
        TappedCall call = inbound.call();
        // Before the body is read, so that nothing of a secured caller's is ever held for the log.
        Visitor visitor = doorkeeper.admit(inbound.credentials(), call);
        long began = System.nanoTime();
        try (RequestBody body = room.read(content, inbound.declaredLength())) {
            call.phase(Phase.CLIENT_BODY, Duration.ofNanos(System.nanoTime() - began));
            Deployments.Target target = deployments.get(deployment != null ? deployment : model(body));
            call.deployment(target.name());
            Map<String, String> headers = new HashMap<>(inbound.headers());
            if (target.type() == Deployment.Type.APPLICATION) {
                call.issueKey().ifPresent(key -> headers.put("Api-Key", key));
            }
            Runnable noteOwner = api != Api.RESPONSES
                    ? () -> {}
                    : () -> call.responseId().ifPresent(id -> ownership.record(visitor.owner(), id, target.name()));
            return relay(
                    inbound,
                    headers,
                    noteOwner,
                    envelope -> target.upstream().send(new Upstream.Request(api, body, envelope, inbound.gateway())));
        }
    }

    Relay fetch(Inbound inbound, String responseId) throws IOException {
        TappedCall call = inbound.call();
        Visitor visitor = doorkeeper.admit(inbound.credentials(), call);
        Deployments.Target target = deployments.get(ownership.deploymentOf(visitor.owner(), responseId, call));
        call.deployment(target.name());
        return relay(
                inbound,
                inbound.headers(),
                () -> {},
                envelope -> target.upstream().fetch(responseId, envelope));
    }

    private Relay relay(Inbound inbound, Map<String, String> headers, Runnable afterWrite, Asking asking)
            throws IOException {
        TappedCall call = inbound.call();
        call.upstreamAttempts(1);
        long began = System.nanoTime();
        Answer answer = asking.ask(new Upstream.Envelope(headers, inbound.query(), call::upstreamUri));
        call.phase(Phase.UPSTREAM_HEADER, Duration.ofNanos(System.nanoTime() - began));
        return new Relay(answer, call, settings.silenceTimeout(), settings.drain(), afterWrite);
    }

    private static String model(RequestBody body) {
        if (body.member("model").orElse(null) instanceof JsonString model) {
            return model.getString();
        }
        throw Refusal.badRequest("The request body must be a JSON object whose 'model' names a deployment");
    }
}
