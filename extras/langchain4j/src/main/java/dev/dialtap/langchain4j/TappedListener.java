package dev.dialtap.langchain4j;

import static dev.dialtap.langchain4j.TappedHttpClient.inOrigin;

import dev.dialtap.api.OutboundCall;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.http.client.sse.ServerSentEventContext;
import dev.langchain4j.http.client.sse.ServerSentEventListener;

/** Runs a stream's callbacks in the request's origin, since a callback sends the next request after a tool call. */
record TappedListener(ServerSentEventListener listener, OutboundCall call) implements ServerSentEventListener {
    @Override
    public void onOpen(SuccessfulHttpResponse response) {
        call.responseStarted(response.statusCode(), response.headers());
        inOrigin(call, () -> listener.onOpen(response));
    }

    @Override
    public void onEvent(ServerSentEvent event, ServerSentEventContext context) {
        inOrigin(call, () -> listener.onEvent(event, context));
    }

    @Override
    public void onEvent(ServerSentEvent event) {
        inOrigin(call, () -> listener.onEvent(event));
    }

    @Override
    public void onError(Throwable failure) {
        TappedHttpClient.failed(call, failure);
        inOrigin(call, () -> listener.onError(failure));
    }

    @Override
    public void onClose() {
        call.closed();
        inOrigin(call, listener::onClose);
    }
}
