package dev.dialtap.agent;

import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.jspecify.annotations.Nullable;

/** Copied into OkHttp. It names none of OkHttp's types, which the agent's class loader does not have. */
final class OkHttpAdvice {
    private OkHttpAdvice() {}

    /** For {@code newCall}, and for {@code newWebSocket}, which does not call it. */
    static final class NewCall {
        @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
        static @Nullable Object enter(@Advice.This Object client, @Advice.AllArguments Object[] arguments)
                throws ReflectiveOperationException {
            return Class.forName(Hooks.NAME, true, ClassLoader.getSystemClassLoader())
                    .getMethod("tappedOkHttpCall", Object.class, Object.class)
                    .invoke(null, client, arguments);
        }

        @Advice.OnMethodExit
        @SuppressWarnings("UnusedVariable") // Byte Buddy returns what is assigned.
        static void exit(
                @Advice.Enter @Nullable Object tapped,
                @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object call) {
            if (tapped != null) {
                call = tapped;
            }
        }

        private NewCall() {}
    }

    static final class Enqueue {
        @Advice.OnMethodEnter(suppress = Throwable.class)
        @SuppressWarnings("UnusedVariable") // Byte Buddy passes on what is assigned.
        static void enter(
                @Advice.This Object call,
                @Advice.Argument(value = 0, readOnly = false, typing = Assigner.Typing.DYNAMIC) Object callback)
                throws ReflectiveOperationException {
            callback = Class.forName(Hooks.NAME, true, ClassLoader.getSystemClassLoader())
                    .getMethod("okHttpCallback", Object.class, Object.class)
                    .invoke(null, call, callback);
        }

        private Enqueue() {}
    }
}
