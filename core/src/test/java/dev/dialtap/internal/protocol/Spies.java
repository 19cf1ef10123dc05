package dev.dialtap.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** Wraps the readers of a real protocol, to watch or change how its answers are read. */
public final class Spies {
    private Spies() {}

    /** The protocol, which gives {@code watcher} the name of each reader method before that method runs. */
    public static LlmProtocol watched(LlmProtocol protocol, Consumer<String> watcher) {
        return wrapped(protocol, real -> (proxy, method, arguments) -> {
            watcher.accept(method.getName());
            return method.invoke(real, arguments);
        });
    }

    /** The protocol, counting the events that are parsed for it. */
    static LlmProtocol counting(LlmProtocol protocol, AtomicInteger parsed) {
        return watched(protocol, method -> parsed.addAndGet(method.equals("readEvent") ? 1 : 0));
    }

    /** The protocol, with every event parsed in full. */
    static LlmProtocol withoutShortcut(LlmProtocol protocol) {
        return wrapped(protocol, real -> (proxy, method, arguments) -> {
            Object result = method.invoke(real, arguments);
            return result instanceof Framer.Framing framing
                    ? (Framer.Framing) events -> framing.open(new InParts(events))
                    : result;
        });
    }

    private static LlmProtocol wrapped(LlmProtocol protocol, Function<AnswerReader, InvocationHandler> handler) {
        return protocol.readBy(() -> (AnswerReader) Proxy.newProxyInstance(
                AnswerReader.class.getClassLoader(),
                new Class<?>[] {AnswerReader.class},
                handler.apply(protocol.newReader())));
    }

    /** Passes each JSON event on as a large one, which never takes the shortcut. */
    private record InParts(Framer.Listener next) implements Framer.Listener {
        @Override
        public void event(byte[] data, int from, int to, boolean namedError) {
            if (to == from || new String(data, from, to - from, UTF_8).strip().equals("[DONE]")) {
                next.event(data, from, to, namedError);
            } else {
                part(data, from, to);
                endOfParts(namedError);
            }
        }

        @Override
        public void part(byte[] data, int from, int to) {
            next.part(data, from, to);
        }

        @Override
        public void endOfParts(boolean namedError) {
            next.endOfParts(namedError);
        }
    }
}
