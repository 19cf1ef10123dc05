package dev.dialtap.internal.web;

import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Tells whether the wrappers that an application's filters put around a tee can change the body that passes it. */
final class BodyWrappers {
    private final ConcurrentMap<Class<?>, Boolean> byType = new ConcurrentHashMap<>();

    boolean mayChangeBody(ServletRequest request) {
        return !(request instanceof TeeRequest)
                && (!(request instanceof ServletRequestWrapper wrapper)
                        || overrides(wrapper.getClass(), ServletRequestWrapper.class, "getInputStream", "getReader")
                        || mayChangeBody(wrapper.getRequest()));
    }

    boolean mayChangeBody(ServletResponse response) {
        return !(response instanceof TeeResponse)
                && (!(response instanceof ServletResponseWrapper wrapper)
                        || overrides(wrapper.getClass(), ServletResponseWrapper.class, "getOutputStream", "getWriter")
                        || mayChangeBody(wrapper.getResponse()));
    }

    private boolean overrides(Class<?> type, Class<?> base, String bytesGetter, String textGetter) {
        return byType.computeIfAbsent(type, key -> {
            try {
                return type.getMethod(bytesGetter).getDeclaringClass() != base
                        || type.getMethod(textGetter).getDeclaringClass() != base;
            } catch (NoSuchMethodException | LinkageError cannotTell) {
                return true;
            }
        });
    }
}
