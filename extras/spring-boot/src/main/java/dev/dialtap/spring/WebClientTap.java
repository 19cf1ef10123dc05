package dev.dialtap.spring;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.http.client.reactive.ClientHttpRequestDecorator;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Logs each attempt of a {@code WebClient} request to a model. */
final class WebClientTap implements ExchangeFilterFunction {
    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        return Mono.deferContextual(context -> {
            try (OutboundCalls.Scope entered = ReactorOrigin.in(context).enter()) {
                return OutboundCalls.get()
                        .begin(request.method().name(), request.url(), Headers.toMap(request.headers()))
                        .map(call -> exchange(request, next, call))
                        .orElseGet(() -> next.exchange(request));
            }
        });
    }

    private static Mono<ClientResponse> exchange(ClientRequest request, ExchangeFunction next, OutboundCall call) {
        ClientRequest tapped = ClientRequest.from(request)
                .body((output, context) -> request.body().insert(new TappedRequest(output, call), context))
                .build();
        // Reactor's operators may cancel a Mono after it has delivered its response. That must not end the call.
        AtomicBoolean answered = new AtomicBoolean();
        return next.exchange(tapped)
                .map(response -> {
                    answered.set(true);
                    return tap(response, call);
                })
                .doOnError(call::failed)
                .doOnCancel(() -> {
                    if (!answered.get()) {
                        call.closed();
                    }
                });
    }

    private static ClientResponse tap(ClientResponse response, OutboundCall call) {
        call.responseStarted(
                response.statusCode().value(), Headers.toMap(response.headers().asHttpHeaders()));
        return response.mutate()
                .body(body -> body.doOnNext(buffer -> copy(buffer, call::responseBytes))
                        .doOnComplete(call::completed)
                        .doOnError(call::failed)
                        .doOnCancel(call::closed))
                .build();
    }

    private static void copy(DataBuffer buffer, Consumer<ByteBuffer> to) {
        try (DataBuffer.ByteBufferIterator pieces = buffer.readableByteBuffers()) {
            pieces.forEachRemaining(to);
        }
    }

    private static final class TappedRequest extends ClientHttpRequestDecorator {
        private final OutboundCall call;

        TappedRequest(ClientHttpRequest request, OutboundCall call) {
            super(request);
            this.call = call;
        }

        /** Keeps a Mono body as a Mono, since the client sends any other publisher with chunked encoding. */
        @Override
        public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
            Consumer<DataBuffer> tee = buffer -> copy(buffer, call::requestBytes);
            return super.writeWith(
                    body instanceof Mono<? extends DataBuffer> whole
                            ? whole.doOnNext(tee)
                            : Flux.from(body).doOnNext(tee));
        }
    }
}
