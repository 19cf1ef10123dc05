package dev.dialtap.spring;

import dev.dialtap.api.OutboundCalls;
import dev.dialtap.api.OutboundCalls.Origin;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.logging.Logger;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Carries the caller of a Spring AI 2 stream through the vendor's SDK, which sends from threads of its own. A header with
 * a random key travels with the request, and is removed before the request leaves. The chat model is final and has no
 * hook on the subscriber's thread, so its asynchronous client is replaced with a proxy that adds the header.
 */
record StreamCallers(ConfigurableListableBeanFactory beans, String modelBean, String clientField)
        implements BeanPostProcessor {
    private static final String HEADER = "X-DialTap-Origin";

    // The origins by header value. The keys are weak, so each lives as long as the request that holds it.
    private static final Map<String, Origin> ORIGINS = Collections.synchronizedMap(new WeakHashMap<>());

    /** The OkHttp interceptor that removes the header, and sends the request in the origin that the header names. */
    static Response enterCaller(Interceptor.Chain chain) throws IOException {
        String key = chain.request().header(HEADER);
        if (key == null) {
            return chain.proceed(chain.request());
        }
        try (OutboundCalls.Scope entered =
                ORIGINS.getOrDefault(key, OutboundCalls.get().origin()).enter()) {
            return chain.proceed(
                    chain.request().newBuilder().removeHeader(HEADER).build());
        }
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        // Only Spring AI's own bean has the interceptor. A model that the application builds would leak the header to
        // the vendor.
        if (name.equals(modelBean)
                && String.valueOf(beans.getBeanDefinition(name).getFactoryBeanName())
                        .startsWith("org.springframework.ai.")) {
            try {
                Field field = bean.getClass().getDeclaredField(clientField);
                field.setAccessible(true);
                field.set(bean, addingHeader(field.getType(), field.get(bean)));
            } catch (ReflectiveOperationException | RuntimeException e) {
                Logger.getLogger("dev.dialtap")
                        .warning("DialTap logs the streams of " + name
                                + " without their caller, because it does not know this version of Spring AI: " + e);
            }
        }
        return bean;
    }

    /** The SDK reaches a request through services, as in {@code chat().completions()}, so each service is proxied too. */
    private static Object addingHeader(Class<?> service, Object target) {
        return Proxy.newProxyInstance(
                service.getClassLoader(), new Class<?>[] {service}, (proxy, method, arguments) -> {
                    if (method.getName().equals("createStreaming")) {
                        arguments[0] = withHeader(arguments[0]);
                    }
                    try {
                        Object result = method.invoke(target, arguments);
                        Class<?> type = method.getReturnType();
                        return type.isInterface() && type.getName().contains(".services.async.")
                                ? addingHeader(type, result)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    private static Object withHeader(Object parameters) {
        String key = UUID.randomUUID().toString();
        ORIGINS.put(key, OutboundCalls.get().origin());
        try {
            Object builder = parameters.getClass().getMethod("toBuilder").invoke(parameters);
            builder.getClass()
                    .getMethod("putAdditionalHeader", String.class, String.class)
                    .invoke(builder, HEADER, key);
            return builder.getClass().getMethod("build").invoke(builder);
        } catch (ReflectiveOperationException takesNoHeaders) {
            return parameters;
        }
    }
}
