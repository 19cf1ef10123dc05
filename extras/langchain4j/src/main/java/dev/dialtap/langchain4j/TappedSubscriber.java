package dev.dialtap.langchain4j;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import dev.langchain4j.http.client.sse.HttpResponseReceived;
import dev.langchain4j.http.client.sse.HttpStreamingEvent;
import java.util.concurrent.Flow;

/** Takes a published stream's status and end, and leaves demand to the subscriber. */
record TappedSubscriber(Flow.Subscriber<? super HttpStreamingEvent> subscriber, OutboundCall call)
        implements Flow.Subscriber<HttpStreamingEvent> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        subscriber.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {
                subscription.request(count);
            }

            @Override
            public void cancel() {
                call.closed();
                subscription.cancel();
            }
        });
    }

    @Override
    public void onNext(HttpStreamingEvent event) {
        if (event instanceof HttpResponseReceived received) {
            call.responseStarted(
                    received.response().statusCode(), received.response().headers());
        }
        inOrigin(() -> subscriber.onNext(event));
    }

    @Override
    public void onError(Throwable failure) {
        TappedHttpClient.failed(call, failure);
        inOrigin(() -> subscriber.onError(failure));
    }

    @Override
    public void onComplete() {
        call.completed();
        inOrigin(subscriber::onComplete);
    }

    private void inOrigin(Runnable signal) {
        try (OutboundCalls.Scope entered = call.origin().enter()) {
            signal.run();
        }
    }
}
