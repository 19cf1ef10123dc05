package dev.dialtap.agent;

import java.io.IOException;
import java.lang.ref.Reference;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied into the JDK's client, a facade that hands each request to an inner client. With DialTap, a tap goes between them. */
final class JdkAdvice {
    private JdkAdvice() {}

    /** The entry of both sending methods. If it returns a tap, their own code is skipped. */
    static final class Tap {
        @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
        static @Nullable HttpClient enter(@Advice.This HttpClient client, @Advice.FieldValue("impl") HttpClient inner)
                throws ReflectiveOperationException {
            return (HttpClient) Class.forName(Hooks.NAME, true, ClassLoader.getSystemClassLoader())
                    .getMethod("tappedJdkClient", HttpClient.class, HttpClient.class)
                    .invoke(null, client, inner);
        }

        private Tap() {}
    }

    static final class Send {

        @Advice.OnMethodExit
        @SuppressWarnings("UnusedVariable") // Byte Buddy returns what is assigned.
        static void exit(
                @Advice.This HttpClient client,
                @Advice.Enter @Nullable HttpClient tapped,
                @Advice.Argument(0) HttpRequest request,
                @Advice.Argument(1) HttpResponse.BodyHandler<?> handler,
                @Advice.Return(readOnly = false) HttpResponse<?> response)
                throws IOException, InterruptedException {
            if (tapped != null) {
                try {
                    response = tapped.send(request, handler);
                } finally {
                    // The inner client shuts down once its facade is collected.
                    Reference.reachabilityFence(client);
                }
            }
        }

        private Send() {}
    }

    static final class SendAsync {

        @Advice.OnMethodExit
        @SuppressWarnings("UnusedVariable") // Byte Buddy returns what is assigned.
        static void exit(
                @Advice.This HttpClient client,
                @Advice.Enter @Nullable HttpClient tapped,
                @Advice.Argument(0) HttpRequest request,
                @Advice.Argument(1) HttpResponse.BodyHandler<Object> handler,
                @Advice.Argument(value = 2, optional = true) HttpResponse.@Nullable PushPromiseHandler<Object> pushes,
                @Advice.Return(readOnly = false) CompletableFuture<?> response) {
            if (tapped != null) {
                try {
                    response = tapped.sendAsync(request, handler, pushes);
                } finally {
                    Reference.reachabilityFence(client);
                }
            }
        }

        private SendAsync() {}
    }
}
