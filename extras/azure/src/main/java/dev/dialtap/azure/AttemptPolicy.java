package dev.dialtap.azure;

import com.azure.core.http.HttpHeader;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelineNextPolicy;
import com.azure.core.http.HttpPipelineNextSyncPolicy;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.AfterRetryPolicyProvider;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.util.BinaryData;
import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Logs each attempt at a request to a model. The SDK adds this policy to every client, and it ignores other requests.
 */
public final class AttemptPolicy implements HttpPipelinePolicy, AfterRetryPolicyProvider {
    @Override
    public HttpPipelinePolicy create() {
        return this;
    }

    @Override
    public Mono<HttpResponse> process(HttpPipelineCallContext context, HttpPipelineNextPolicy next) {
        return Mono.defer(() -> begin(context)
                .map(call -> {
                    // Some of the SDK's operators cancel a Mono after it has delivered its response. That must not end
                    // the call.
                    AtomicBoolean answered = new AtomicBoolean();
                    return next.process()
                            .doOnNext(response -> answered.set(true))
                            .map(response -> tap(response, call))
                            .doOnError(call::failed)
                            .doOnCancel(() -> {
                                if (!answered.get()) {
                                    call.closed();
                                }
                            });
                })
                .orElseGet(next::process));
    }

    @Override
    public HttpResponse processSync(HttpPipelineCallContext context, HttpPipelineNextSyncPolicy next) {
        OutboundCall call = begin(context).orElse(null);
        if (call == null) {
            return next.processSync();
        }
        try (OutboundCalls.Scope sending = call.sending()) {
            return tap(next.processSync(), call);
        } catch (RuntimeException | Error e) {
            call.failed(e);
            throw e;
        }
    }

    private static Optional<OutboundCall> begin(HttpPipelineCallContext context) {
        HttpRequest request = context.getHttpRequest();
        try (OutboundCalls.Scope entered = CallerPolicy.originOf(context).enter()) {
            Optional<OutboundCall> call = OutboundCalls.get()
                    .begin(request.getHttpMethod().name(), request.getUrl().toURI(), toMap(request.getHeaders()));
            call.ifPresent(begun -> copy(request.getBodyAsBinaryData(), begun));
            return call;
        } catch (URISyntaxException notAModelsPath) {
            return Optional.empty();
        }
    }

    /** Copies the request body only if it is replayable, since reading a one-shot body would take it from the SDK. */
    private static void copy(@Nullable BinaryData body, OutboundCall call) {
        try {
            if (body != null && body.isReplayable()) {
                call.requestBytes(body.toByteBuffer());
            }
        } catch (RuntimeException unreadable) {
            // Log the call without its body.
        }
    }

    private static HttpResponse tap(HttpResponse response, OutboundCall call) {
        call.responseStarted(response.getStatusCode(), toMap(response.getHeaders()));
        return new TappedResponse(response, call);
    }

    private static Map<String, List<String>> toMap(HttpHeaders headers) {
        return headers.stream().collect(Collectors.toMap(HttpHeader::getName, HttpHeader::getValuesList));
    }
}
