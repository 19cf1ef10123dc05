package dev.dialtap.langchain4j;

import static dev.dialtap.langchain4j.TappedHttpClient.inOrigin;

import dev.dialtap.api.OutboundCall;
import dev.langchain4j.http.client.sse.HttpResponseReceived;
import dev.langchain4j.http.client.sse.HttpStreamingEvent;
import java.util.concurrent.Flow;

/** Reports a published stream's status and end to the call. Demand passes through unchanged. */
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
        inOrigin(call, () -> subscriber.onNext(event));
    }

    @Override
    public void onError(Throwable failure) {
        TappedHttpClient.failed(call, failure);
        inOrigin(call, () -> subscriber.onError(failure));
    }

    @Override
    public void onComplete() {
        call.completed();
        inOrigin(call, subscriber::onComplete);
    }
}
