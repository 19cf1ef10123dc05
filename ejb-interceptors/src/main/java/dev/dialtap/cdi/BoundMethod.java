package dev.dialtap.cdi;

import dev.dialtap.call.Arrival;
import java.lang.reflect.Method;

/** What the interceptor needs to know of a method, worked out once. */
record BoundMethod(boolean resource, Bindings.Binding binding, String spanName, Arrival arrival) {
    static BoundMethod of(Class<?> target, Method method) {
        Class<?> bean = target;
        // The container intercepts through a subclass of its own making.
        while (bean.isSynthetic() && bean.getSuperclass() != null) {
            bean = bean.getSuperclass();
        }
        return new BoundMethod(
                Bindings.isResourceMethod(bean, method),
                Bindings.of(bean, method),
                bean.getSimpleName() + "." + method.getName(),
                Arrival.ofInvocation(bean, method.getName()));
    }
}
