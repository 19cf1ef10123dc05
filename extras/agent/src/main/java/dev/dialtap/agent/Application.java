package dev.dialtap.agent;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.http.HttpClient;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** One application's copy of DialTap. Nothing here keeps a stopped application loaded. */
final class Application {
    private static final String API = "dev.dialtap.api.OutboundCalls";

    // Attached to the application's own API class, and so collected with the application.
    private static final ClassValue<Application> BY_API = new ClassValue<>() {
        @Override
        protected Application computeValue(Class<?> api) {
            return new Application(api);
        }
    };

    // Cached, because a failed class lookup is slow, and an application without DialTap would repeat it on every
    // request.
    private static final Map<ClassLoader, WeakReference<@Nullable Application>> BY_LOADER =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Class<?> api;
    private final Map<ClassLoader, BinaryOperator<@Nullable Object>> okHttpTaps = new ConcurrentHashMap<>();

    private Application(Class<?> api) {
        this.api = api;
    }

    /** Null if the loader does not see DialTap 2.0.0 or later. */
    static @Nullable Application of(ClassLoader loader) {
        WeakReference<@Nullable Application> known = BY_LOADER.get(loader);
        if (known == null) {
            // Search outside the map's lock, since loading a class takes other locks.
            known = new WeakReference<>(find(loader));
            BY_LOADER.put(loader, known);
        }
        return known.get();
    }

    Object wrap(HttpClient client) throws ReflectiveOperationException {
        return api.getMethod("wrap", HttpClient.class)
                .invoke(api.getMethod("get").invoke(null), client);
    }

    /** The current thread's origin. */
    Origin origin() throws ReflectiveOperationException {
        Method getter = api.getMethod("origin");
        return new Origin(
                getter.invoke(api.getMethod("get").invoke(null)),
                getter.getReturnType().getMethod("enter"));
    }

    /** The tap for the OkHttp that has this class. */
    BinaryOperator<@Nullable Object> okHttpTap(Class<?> ofOkHttp) {
        Class<?> type = ofOkHttp;
        while (!type.getName().startsWith("okhttp3.")) {
            type = requireNonNull(type.getSuperclass());
        }
        return okHttpTaps.computeIfAbsent(
                type.getClassLoader(), okHttp -> new TapLoader(api.getClassLoader(), okHttp).newTap());
    }

    private static @Nullable Application find(ClassLoader loader) {
        try {
            // Require 2.0.0 or later: older taps cannot detect each other, so calls would be billed twice.
            Class.forName("dev.dialtap.api.OutboundCall", false, loader).getMethod("sending");
            return BY_API.get(Class.forName(API, false, loader));
        } catch (ReflectiveOperationException | LinkageError withoutDialTap) {
            return null;
        }
    }
}
