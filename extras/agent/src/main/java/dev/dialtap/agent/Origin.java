package dev.dialtap.agent;

import java.lang.reflect.Method;
import java.util.function.Supplier;

/** An application's {@code OutboundCalls.Origin}, which the agent can use only by reflection. */
record Origin(Object origin, Method enterMethod) {
    /** Enters the origin, and returns the action that leaves it. A failure costs only the call's parent. */
    Runnable enter() {
        try {
            AutoCloseable scope = (AutoCloseable) enterMethod.invoke(origin);
            return () -> close(scope);
        } catch (ReflectiveOperationException e) {
            Agent.warn("could not pass a call's parent on", e);
            return () -> {};
        }
    }

    Supplier<?> around(Supplier<?> action) {
        return () -> {
            Runnable leave = enter();
            try {
                return action.get();
            } finally {
                leave.run();
            }
        };
    }

    private static void close(AutoCloseable scope) {
        try {
            scope.close();
        } catch (Exception e) {
            Agent.warn("could not leave a call's context", e);
        }
    }
}
