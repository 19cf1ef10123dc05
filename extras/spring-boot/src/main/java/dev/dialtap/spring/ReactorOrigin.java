package dev.dialtap.spring;

import dev.dialtap.api.OutboundCalls;
import dev.dialtap.api.OutboundCalls.Origin;
import java.util.UUID;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/** Finds and propagates the origin (parent call and caller) of a reactive pipeline. */
final class ReactorOrigin {
    private ReactorOrigin() {}

    /**
     * Installs a hook that carries the origin through each {@code subscribeOn}, and returns a handle that removes it.
     * Other thread switches are left alone, since one task of a {@code publishOn} can serve several callers.
     */
    static AutoCloseable carryThroughSubscribeOn() {
        String hook = "dialtap-" + UUID.randomUUID();
        Schedulers.onScheduleHook(hook, task -> {
            if (!(task instanceof Scannable step)
                    || !task.getClass().getName().contains("SubscribeOn")
                    || !(step.scanUnsafe(Scannable.Attr.ACTUAL) instanceof CoreSubscriber<?> subscriber)) {
                return task;
            }
            Origin origin = in(subscriber.currentContext());
            return () -> {
                try (OutboundCalls.Scope entered = origin.enter()) {
                    task.run();
                }
            };
        });
        return () -> Schedulers.resetOnScheduleHook(hook);
    }

    /** Wraps the publisher so that subscribing puts the origin on the current thread, where the taps look for it. */
    static <T> Flux<T> enteredOnSubscribe(Publisher<T> publisher) {
        return new FluxOperator<T, T>(Flux.from(publisher)) {
            @Override
            public void subscribe(CoreSubscriber<? super T> subscriber) {
                try (OutboundCalls.Scope entered =
                        in(subscriber.currentContext()).enter()) {
                    source.subscribe(subscriber);
                }
            }
        };
    }

    /** The origin in the subscription's context, else the current thread's. */
    static Origin in(ContextView context) {
        return context.<Origin>getOrEmpty(Origin.class).orElseGet(OutboundCalls.get()::origin);
    }
}
