package dev.dialtap.internal.record;

import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import org.jspecify.annotations.Nullable;

/**
 * What a call asked of an LLM API and what the answer said, apart from their content.
 *
 * @param api the name of its protocol
 * @param vendor who defines that API; null for a server that people run themselves
 */
public record LlmCall(
        String api,
        @Nullable String vendor,
        String operation,
        Route.Kind kind,
        RequestParameters request,
        ResponseMetadata answer) {
    public static LlmCall of(Route route, RequestParameters request, ResponseMetadata answer) {
        return new LlmCall(
                route.protocol().name(),
                route.protocol().vendor(),
                route.operation(),
                route.kind(),
                request.withoutEndUser(),
                answer);
    }

    public LlmCall withAnswer(ResponseMetadata changed) {
        return new LlmCall(api, vendor, operation, kind, request, changed);
    }
}
