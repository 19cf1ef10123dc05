package dev.dialtap.internal.protocol;

import org.jspecify.annotations.Nullable;

/** Recognises some of an API's requests by their method and decoded path. */
public interface Endpoint {
    /** Null if the request is not for this endpoint. */
    @Nullable
    Route route(LlmProtocol api, String method, String path);
}
