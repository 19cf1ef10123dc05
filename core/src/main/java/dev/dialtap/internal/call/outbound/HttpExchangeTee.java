package dev.dialtap.internal.call.outbound;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.internal.call.ThreadContext;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** Copies the bodies of a {@code java.net.http} exchange to its call, without changing the flow control. */
final class HttpExchangeTee {
    private static final Pattern IN_MEMORY = Pattern.compile("jdk\\.internal\\..*\\$(String|ByteArray)Publisher");

    private HttpExchangeTee() {}

    static HttpRequest around(HttpRequest request, OutboundCall call) {
        BodyPublisher body = request.bodyPublisher().orElse(null);
        if (body == null) {
            return request;
        }
        if (IN_MEMORY.matcher(body.getClass().getName()).matches()) {
            // An in-memory body can be read without side effects, and the entry then has it even if no connection is
            // made.
            body.subscribe(new RequestSubscriber(new Discarding(), call));
            return request;
        }
        return HttpRequest.newBuilder(request, (name, value) -> true)
                .method(request.method(), new Publisher(body, call, new AtomicBoolean()))
                .build();
    }

    static <T> BodyHandler<T> around(BodyHandler<T> handler, OutboundCall call) {
        return response -> {
            call.responseStarted(response.statusCode(), response.headers().map());
            return new ResponseSubscriber<>(handler.apply(response), call, (ThreadContext) call.origin());
        };
    }

    /** Copies the body only the first time, since a redirect or a retry publishes it again. */
    private record Publisher(BodyPublisher body, OutboundCall call, AtomicBoolean published) implements BodyPublisher {
        @Override
        public long contentLength() {
            return body.contentLength();
        }

        @Override
        public void subscribe(Flow.Subscriber<? super ByteBuffer> client) {
            if (published.getAndSet(true)) {
                body.subscribe(client);
            } else {
                body.subscribe(new RequestSubscriber(client, call));
            }
        }
    }

    private static final class Discarding implements Flow.Subscriber<ByteBuffer> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(ByteBuffer bytes) {}

        @Override
        public void onError(Throwable cause) {}

        @Override
        public void onComplete() {}
    }

    private record RequestSubscriber(Flow.Subscriber<? super ByteBuffer> client, OutboundCall call)
            implements Flow.Subscriber<ByteBuffer> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            client.onSubscribe(subscription);
        }

        @Override
        public void onNext(ByteBuffer bytes) {
            call.requestBytes(bytes);
            client.onNext(bytes);
        }

        @Override
        public void onError(Throwable cause) {
            client.onError(cause);
        }

        @Override
        public void onComplete() {
            client.onComplete();
        }
    }

    private record ResponseSubscriber<T>(BodySubscriber<T> application, OutboundCall call, ThreadContext origin)
            implements BodySubscriber<T> {
        @Override
        public CompletionStage<T> getBody() {
            return application.getBody();
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            application.onSubscribe(new Flow.Subscription() {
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
        public void onNext(List<ByteBuffer> buffers) {
            buffers.forEach(call::responseBytes);
            origin.run(() -> application.onNext(buffers));
        }

        @Override
        public void onError(Throwable cause) {
            call.failed(cause);
            origin.run(() -> application.onError(cause));
        }

        @Override
        public void onComplete() {
            call.completed();
            origin.run(application::onComplete);
        }
    }
}
