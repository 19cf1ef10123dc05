package dev.dialtap.sample.gateway;

import dev.dialtap.api.Phase;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.auth.AuthenticatedCaller;
import dev.dialtap.sample.auth.Authenticator;
import dev.dialtap.sample.gateway.ResponseBody.Part;
import dev.dialtap.sample.http.BodyLimiter;
import dev.dialtap.sample.http.ErrorCode;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.Operation;
import dev.dialtap.sample.http.RequestBody;
import dev.dialtap.sample.http.RequestJson;
import dev.dialtap.sample.http.Upstream;
import dev.dialtap.sample.http.UpstreamResponse;
import dev.dialtap.sample.settings.Deployment;
import dev.dialtap.sample.settings.GatewaySettings;
import dev.dialtap.sample.stored.StoredContent;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes a call from its caller to its deployment, and tells DialTap what only a gateway knows. */
public final class Gateway {
    private static final int READ_AHEAD_BYTES = 256 << 10;

    private final GatewaySettings settings;
    private final Authenticator authenticator;
    private final Deployments deployments;
    private final BackgroundJobs jobs;
    private final BodyLimiter limiter;
    private final ResponseOwners owners = new ResponseOwners();
    private final StoredContent content;

    private interface UpstreamCall {
        UpstreamResponse send() throws IOException;
    }

    public Gateway(
            GatewaySettings settings,
            Authenticator authenticator,
            Deployments deployments,
            BackgroundJobs jobs,
            BodyLimiter limiter) {
        this.settings = settings;
        this.authenticator = authenticator;
        this.deployments = deployments;
        this.jobs = jobs;
        this.limiter = limiter;
        content = new StoredContent(settings.keys());
    }

    /** Forwards a POST. If the path names no deployment, the request's model is used as its name. */
    ResponseRelay post(ClientRequest request, Operation operation, @Nullable String deployment, InputStream sent)
            throws IOException {
        TappedCall call = request.call();
        // The caller is authenticated before the body is read, so that DialTap never holds a secured caller's body.
        AuthenticatedCaller caller = authenticator.authenticate(request.credentials(), call);
        long start = System.nanoTime();
        try (RequestBody body = limiter.read(sent, request.decodedLength())) {
            call.phase(Phase.CLIENT_BODY, Duration.ofNanos(System.nanoTime() - start));
            RequestJson json = RequestJson.read(body);
            Deployments.Target target = deployments.get(deployment != null ? deployment : model(json));
            call.deployment(target.name());

            List<RequestBody.Edit> edits = new ArrayList<>();
            boolean stored = operation == Operation.RESPONSES;
            if (operation != Operation.EMBEDDINGS) {
                edits.addAll(content.check(
                        body, caller.owner(), target.policy().sharedIds(), id -> lookUp(request, target, id)));
            }
            if (stored && target.policy().markOwner()) {
                StoredContent.mark(json, caller.owner()).ifPresent(edits::add);
            }
            Optional.ofNullable(target.policy().model()).flatMap(json::setModel).ifPresent(edits::add);
            Optional<RequestBody.Edit> addUsage =
                    operation == Operation.CHAT && target.policy().includeUsage()
                            ? json.includeUsage()
                            : Optional.empty();
            addUsage.ifPresent(edits::add);
            Upstream.Request forwarded =
                    new Upstream.Request(operation, body, edits, postMetadata(request, target), request.gateway());
            UpstreamResponse response = timed(call, () -> target.upstream().send(forwarded));
            if (stored || operation == Operation.COMPACT || json.hasToolsOrAudio()) {
                response = content.watch(response, json.isStream(), caller.owner());
            }

            ResponseOwners.Origin origin = new ResponseOwners.Origin(target.name(), stored && json.isBackground());
            Runnable recordOwner = stored
                    ? () -> call.responseId().ifPresent(id -> owners.record(caller.owner(), id, origin))
                    : () -> {};
            EventStreamBody.Options options = new EventStreamBody.Options(operation, addUsage.isPresent());
            return relay(response, call, json.isStream(), options, recordOwner);
        }
    }

    /** Fetches, cancels or deletes a stored response. */
    ResponseRelay stored(ClientRequest request, Operation operation, String responseId) throws IOException {
        TappedCall call = request.call();
        AuthenticatedCaller caller = authenticator.authenticate(request.credentials(), call);
        ResponseOwners.Origin origin = owners.find(caller.owner(), responseId, call);
        Deployments.Target target = deployments.get(origin.deployment());
        call.deployment(target.name());
        Upstream.Metadata metadata = new Upstream.Metadata(request.headers(), request.query(), call::upstreamUri);
        if (operation == Operation.DELETE_RESPONSE && origin.background()) {
            jobs.beforeDelete(target.name(), responseId, metadata);
        }
        UpstreamResponse response = timed(call, () -> target.upstream().sendStored(operation, responseId, metadata));
        return relay(content.watch(response, false, caller.owner()), call, operation);
    }

    /** Lists the deployments, or describes the named one. */
    ResponseRelay models(ClientRequest request, Operation operation, @Nullable String name) throws IOException {
        authenticator.authenticate(request.credentials(), request.call());
        JsonObject json = name == null
                ? ModelList.all(operation, deployments.names())
                : ModelList.one(operation, deployments.get(name).name());
        return relay(UpstreamResponse.ofJson(json.toString()), request.call(), operation);
    }

    private ResponseRelay relay(UpstreamResponse response, TappedCall call, Operation operation) throws IOException {
        return relay(response, call, false, new EventStreamBody.Options(operation, false), () -> {});
    }

    private ResponseRelay relay(
            UpstreamResponse response,
            TappedCall call,
            boolean streamRequested,
            EventStreamBody.Options options,
            Runnable afterWrite)
            throws IOException {
        boolean events = response.isEventStream(streamRequested);
        ResponseBody body = events
                ? new EventStreamBody(response.body(), options)
                : timeout -> {
                    byte[] chunk = response.body().next(timeout);
                    return chunk == null ? null : List.of(new Part(chunk, false));
                };
        ResponseRelay relay = new ResponseRelay(response, body, call, settings, afterWrite);
        relay.readAhead(events || streamRequested ? 1 : READ_AHEAD_BYTES);
        return relay;
    }

    private static UpstreamResponse lookUp(ClientRequest request, Deployments.Target target, String responseId)
            throws IOException {
        List<String> query = request.query().stream()
                .filter(parameter -> parameter.startsWith("api-version="))
                .toList();
        return target.upstream()
                .sendStored(Operation.FETCH_RESPONSE, responseId, new Upstream.Metadata(Map.of(), query, url -> {}));
    }

    private static Upstream.Metadata postMetadata(ClientRequest request, Deployments.Target target) {
        Map<String, String> headers = new HashMap<>(request.headers());
        // Whatever the client declared, the body has been decoded and checked to be JSON in UTF-8.
        headers.put("Content-Type", "application/json");
        if (target.policy().type() == Deployment.Type.APPLICATION) {
            request.call().issueKey().ifPresent(key -> headers.put("Api-Key", key));
        }
        // Drop a stream parameter from the query. The gateway adds include_usage only if the body asks for a stream, so
        // a stream asked for in the query would report no usage.
        List<String> query = request.query().stream()
                .filter(parameter -> !parameter.startsWith("stream="))
                .toList();
        return new Upstream.Metadata(headers, query, request.call()::upstreamUri);
    }

    private static UpstreamResponse timed(TappedCall call, UpstreamCall upstream) throws IOException {
        call.upstreamAttempts(1);
        long start = System.nanoTime();
        UpstreamResponse response = upstream.send();
        call.phase(Phase.UPSTREAM_HEADER, Duration.ofNanos(System.nanoTime() - start));
        call.upstreamHeaders(response.headers());
        return response;
    }

    private static String model(RequestJson json) {
        return json.model()
                .orElseThrow(() -> new GatewayException(
                        ErrorCode.MISSING_MODEL, "The request has no 'model', which must name a deployment"));
    }
}
