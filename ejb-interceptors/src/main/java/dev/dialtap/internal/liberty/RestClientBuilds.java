package dev.dialtap.internal.liberty;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.util.ModuleLoaders;
import jakarta.ws.rs.client.ClientBuilder;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Dictionary;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Reports each Jakarta REST client that the server builds. Liberty notifies OSGi listener services of each build, so
 * this class registers as one. It uses reflection, because applications cannot see the OSGi classes.
 */
public final class RestClientBuilds implements InvocationHandler {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");

    private final Consumer<ClientBuilder> onBuild;

    private RestClientBuilds(Consumer<ClientBuilder> onBuild) {
        this.onBuild = onBuild;
    }

    /** Starts listening, and returns an action that stops it. Does nothing without Liberty's listener service. */
    public static Runnable listen(Consumer<ClientBuilder> onBuild) {
        try {
            ClassLoader resteasy =
                    PrivateName.CLIENT_BUILDER.loadFrom(ModuleLoaders.current()).getClassLoader();
            Class<?> service = PrivateName.CLIENT_BUILDER_LISTENER.loadFrom(resteasy);
            Object listener = Proxy.newProxyInstance(resteasy, new Class<?>[] {service}, new RestClientBuilds(onBuild));
            Object bundle =
                    osgi(resteasy, "BundleReference").getMethod("getBundle").invoke(resteasy);
            Object context =
                    osgi(resteasy, "Bundle").getMethod("getBundleContext").invoke(bundle);
            Object registration = osgi(resteasy, "BundleContext")
                    .getMethod("registerService", String.class, Object.class, Dictionary.class)
                    .invoke(context, service.getName(), listener, null);
            Method unregister = osgi(resteasy, "ServiceRegistration").getMethod("unregister");
            return () -> {
                try {
                    unregister.invoke(registration);
                } catch (ReflectiveOperationException e) {
                    LOG.log(Level.FINE, "DialTap's listener for REST clients is gone already", e);
                }
            };
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            LOG.log(Level.FINE, "DialTap cannot listen to REST clients being built", e);
            return () -> {};
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
            throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals") ? proxy == requireNonNull(arguments)[0] : method.invoke(this);
        }
        try {
            if (arguments != null && arguments[0] instanceof ClientBuilder builder) {
                onBuild.accept(builder);
            }
        } catch (RuntimeException | LinkageError e) {
            LOG.log(Level.FINE, "DialTap failed to reach a REST client", e);
        }
        return null;
    }

    private static Class<?> osgi(ClassLoader bundle, String name) throws ClassNotFoundException {
        return bundle.loadClass("org.osgi.framework." + name);
    }
}
