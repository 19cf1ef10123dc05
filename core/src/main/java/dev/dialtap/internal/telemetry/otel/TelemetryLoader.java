package dev.dialtap.internal.telemetry.otel;

import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.util.ModuleLoaders;
import java.io.IOException;
import java.io.InputStream;

/**
 * Links this package against the server's OpenTelemetry where the application cannot: before mpTelemetry-2.1 Liberty
 * hides all or part of it, and an application may bring a copy that knows nothing of the server's spans.
 *
 * <p>The package is then loaded a second time, so other packages may share only {@link TelemetryHandle} with it.
 */
public final class TelemetryLoader extends ClassLoader {
    private static final ClassLoader APPLICATION = TelemetryLoader.class.getClassLoader();
    private static final String OWN_PREFIX = TelemetryLoader.class.getPackageName() + ".";

    private final ClassLoader openTelemetry;

    private TelemetryLoader(ClassLoader openTelemetry) {
        super("dialtap-telemetry", APPLICATION);
        this.openTelemetry = openTelemetry;
    }

    /**
     * Creates a {@link Telemetry} for the instance. {@code api} is its {@code OpenTelemetry} interface, from any
     * loader.
     */
    public static TelemetryHandle open(Class<?> api, Object instance, Metrics ownMetrics, String application)
            throws ReflectiveOperationException {
        ClassLoader provider = api.getClassLoader();
        boolean visible = isShared(api.getName(), provider) && isShared("io.opentelemetry.api.metrics.Meter", provider);
        return Class.forName(Telemetry.class.getName(), true, visible ? APPLICATION : new TelemetryLoader(provider))
                .asSubclass(TelemetryHandle.class)
                .getConstructor(api, Metrics.class, String.class)
                .newInstance(instance, ownMetrics, application);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("io.opentelemetry.")) {
            return openTelemetry.loadClass(name);
        }
        if (!name.startsWith(OWN_PREFIX) || name.equals(TelemetryHandle.class.getName())) {
            return APPLICATION.loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream file = APPLICATION.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = file.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length, TelemetryLoader.class.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static boolean isShared(String className, ClassLoader provider) {
        return ModuleLoaders.find(className, provider)
                .filter(type -> ModuleLoaders.sees(APPLICATION, type))
                .isPresent();
    }
}
