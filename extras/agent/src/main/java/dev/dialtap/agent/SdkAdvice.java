package dev.dialtap.agent;

import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Carries a call's origin through the libraries that send or retry on threads of their own. The vendors' SDKs make a new
 * {@code RequestOptions} on the caller's thread and pass it to every attempt, so the origin travels in a field of it.
 */
final class SdkAdvice {
    private SdkAdvice() {}

    /** Copied into each method of {@code RequestOptions} that derives new options. */
    static final class Derive {
        @Advice.OnMethodExit(suppress = Throwable.class)
        static void exit(@Advice.Origin("#m") String method, @Advice.This Object source, @Advice.Return Object derived)
                throws ReflectiveOperationException {
            // Each call begins with applyDefaults. Its source is the application's, and may be shared between callers.
            Class.forName(Hooks.NAME, true, ClassLoader.getSystemClassLoader())
                    .getMethod("optionsDerived", Object.class, Object.class)
                    .invoke(null, method.equals("applyDefaults") ? null : source, derived);
        }

        private Derive() {}
    }

    /** Copied into the SDK's retrying client, which is above all taps, so that they agree on the parent. */
    static final class Send {
        @Advice.OnMethodEnter(suppress = Throwable.class)
        static @Nullable Runnable enter(@Advice.AllArguments Object[] arguments) throws ReflectiveOperationException {
            return (Runnable) Class.forName(Hooks.NAME, true, ClassLoader.getSystemClassLoader())
                    .getMethod("enterOriginOfOptions", Object[].class)
                    .invoke(null, (Object) arguments);
        }

        @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
        static void exit(@Advice.Enter @Nullable Runnable leave) {
            if (leave != null) {
                leave.run();
            }
        }

        private Send() {}
    }

    /** Copied into LangChain4j's retry policy, which runs the action again from a timer. */
    static final class Retry {
        @Advice.OnMethodEnter(suppress = Throwable.class)
        @SuppressWarnings("UnusedVariable") // Byte Buddy passes on what is assigned.
        static void enter(@Advice.Argument(value = 0, readOnly = false) Supplier<?> action)
                throws ReflectiveOperationException {
            action = (Supplier<?>) Class.forName(Hooks.NAME, true, ClassLoader.getSystemClassLoader())
                    .getMethod("inThisOrigin", Supplier.class)
                    .invoke(null, action);
        }

        private Retry() {}
    }
}
