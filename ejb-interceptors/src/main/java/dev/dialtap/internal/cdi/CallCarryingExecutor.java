package dev.dialtap.internal.cdi;

import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.call.ThreadContext;
import dev.dialtap.internal.liberty.PrivateName;
import dev.dialtap.internal.util.ModuleLoaders;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A managed executor whose tasks run in the call that submits them. It works by reflection, because a server may lack
 * Jakarta Concurrency, or have a later version with more methods.
 */
record CallCarryingExecutor(Executor original) implements InvocationHandler, Serializable {
    private static final Set<String> TASKS_KNOWN_BY_TYPE =
            Set.of("jakarta.enterprise.concurrent.ManagedTask", PrivateName.CONTEXTUAL_TASK.className());
    private static final List<String> EXECUTOR_TYPES = List.of(
            "jakarta.enterprise.concurrent.ManagedExecutorService",
            "jakarta.enterprise.concurrent.ManagedScheduledExecutorService",
            "org.eclipse.microprofile.context.ManagedExecutor");
    // The schedule methods are excluded, because a scheduled task is meant to outlive its call.
    private static final Set<String> SUBMITTING =
            Set.of("execute", "submit", "invokeAll", "invokeAny", "runAsync", "supplyAsync");

    /** Wraps a Jakarta managed executor, and returns any other executor as it is. */
    static Object around(Executor executor) {
        Class<?>[] types = interfacesOf(executor.getClass())
                .filter(type -> EXECUTOR_TYPES.contains(type.getName()) && isVisible(type))
                .distinct()
                .toArray(Class<?>[]::new);
        boolean isJakartas = Stream.of(types).anyMatch(type -> type.getName().equals(EXECUTOR_TYPES.get(0)));
        boolean wrapped = Proxy.isProxyClass(executor.getClass())
                && Proxy.getInvocationHandler(executor) instanceof CallCarryingExecutor;
        return !isJakartas || wrapped
                ? executor
                : Proxy.newProxyInstance(
                        CallCarryingExecutor.class.getClassLoader(), types, new CallCarryingExecutor(executor));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        ThreadContext origin = ThreadContext.current();
        if (arguments != null && arguments[0] == proxy) {
            arguments[0] = original;
        } else if (arguments != null && arguments[0] != null && SUBMITTING.contains(method.getName())) {

            arguments[0] = carrying(origin, arguments[0], method.getParameterTypes()[0]);
        }
        try {
            return method.invoke(original, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /**
     * Wraps a task in the call's context. Tasks that the executor recognises by type are left alone, or they would lose
     * their listener or get a second context.
     */
    private static Object carrying(ThreadContext origin, Object task, Class<?> type) {
        if (task instanceof Collection<?> tasks && type == Collection.class) {
            return tasks.stream()
                    .map(each -> each == null ? null : carrying(origin, each, Callable.class))
                    .toList();
        }
        if (interfacesOf(task.getClass()).anyMatch(each -> TASKS_KNOWN_BY_TYPE.contains(each.getName()))) {
            return task;
        }
        if (type == Callable.class) {
            return (Callable<?>) () -> {
                try (OutboundCalls.Scope entered = origin.enter()) {
                    return ((Callable<?>) task).call();
                }
            };
        }
        if (type == Supplier.class) {
            return (Supplier<?>) () -> {
                try (OutboundCalls.Scope entered = origin.enter()) {
                    return ((Supplier<?>) task).get();
                }
            };
        }
        return (Runnable) () -> origin.run((Runnable) task);
    }

    /**
     * Whether the application can see the interface. Liberty's executors implement MicroProfile's even if it cannot.
     */
    private static boolean isVisible(Class<?> type) {
        return ModuleLoaders.sees(CallCarryingExecutor.class.getClassLoader(), type);
    }

    private static Stream<Class<?>> interfacesOf(@Nullable Class<?> type) {
        return type == null
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(type.getInterfaces())
                                .flatMap(each -> Stream.concat(Stream.of(each), interfacesOf(each))),
                        interfacesOf(type.getSuperclass()));
    }
}
