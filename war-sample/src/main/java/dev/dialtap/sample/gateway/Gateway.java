package dev.dialtap.sample.gateway;

import dev.dialtap.api.Phase;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.auth.AuthenticatedCaller;
import dev.dialtap.sample.auth.Authenticator;
import dev.dialtap.sample.http.Api;
import dev.dialtap.sample.http.BodyLimiter;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.RequestBody;
import dev.dialtap.sample.http.Upstream;
import dev.dialtap.sample.http.UpstreamResponse;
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
    private static final Duration MEMORY_WAIT = Duration.ofSeconds(30);

    private final GatewaySettings settings;
    private final Authenticator authenticator;
    private final Deployments deployments;
    private final BodyLimiter limiter;
    private final ResponseOwners responseOwners = new ResponseOwners();

    private interface UpstreamCall {
        UpstreamResponse ask(Upstream.Metadata metadata) throws IOException;
    }

    public Gateway(GatewaySettings settings, Authenticator authenticator, Deployments deployments) {
        this.settings = settings;
        this.authenticator = authenticator;
        this.deployments = deployments;
        limiter =
                new BodyLimiter(settings.maxRequestBytes(), Runtime.getRuntime().maxMemory() / 4, MEMORY_WAIT);
    }

    /** Without a deployment in the path, the request's model names it. */
    ResponseRelay post(ClientRequest request, Api api, @Nullable String deployment, InputStream content)
            throws IOException {
        TappedCall call = request.call();
        // Before the body is read, so that nothing of a secured caller's is ever held for the log.
        AuthenticatedCaller caller = authenticator.authenticate(request.credentials(), call);
        long start = System.nanoTime();
        try (RequestBody body = limiter.read(content, request.declaredLength())) {
            call.phase(Phase.CLIENT_BODY, Duration.ofNanos(System.nanoTime() - start));
            Deployments.Target target = deployments.get(deployment != null ? deployment : model(body));
            call.deployment(target.name());
            Map<String, String> headers = new HashMap<>(request.headers());
            if (target.type() == Deployment.Type.APPLICATION) {
                call.issueKey().ifPresent(key -> headers.put("Api-Key", key));
            }
            Runnable noteOwner = api != Api.RESPONSES
                    ? () -> {}
                    : () -> call.responseId().ifPresent(id -> responseOwners.record(caller.owner(), id, target.name()));
            return relay(
                    request,
                    headers,
                    noteOwner,
                    metadata -> target.upstream().send(new Upstream.Request(api, body, metadata, request.gateway())));
        }
    }

    ResponseRelay fetch(ClientRequest request, String responseId) throws IOException {
        TappedCall call = request.call();
        AuthenticatedCaller caller = authenticator.authenticate(request.credentials(), call);
        Deployments.Target target = deployments.get(responseOwners.deploymentOf(caller.owner(), responseId, call));
        call.deployment(target.name());
        return relay(
                request,
                request.headers(),
                () -> {},
                metadata -> target.upstream().fetch(responseId, metadata));
    }

    private ResponseRelay relay(
            ClientRequest request, Map<String, String> headers, Runnable afterWrite, UpstreamCall upstreamCall)
            throws IOException {
        TappedCall call = request.call();
        call.upstreamAttempts(1);
        long start = System.nanoTime();
        UpstreamResponse answer = upstreamCall.ask(new Upstream.Metadata(headers, request.query(), call::upstreamUri));
        call.phase(Phase.UPSTREAM_HEADER, Duration.ofNanos(System.nanoTime() - start));
        return new ResponseRelay(answer, call, settings.silenceTimeout(), settings.drain(), afterWrite);
    }

    private static String model(RequestBody body) {
        if (body.member("model").orElse(null) instanceof JsonString model) {
            return model.getString();
        }
        throw GatewayException.badRequest("The request body must be a JSON object whose 'model' names a deployment");
    }
}
