package dev.dialtap.internal.outbound;

import jakarta.ws.rs.core.Configuration;
import java.lang.reflect.Field;
import java.util.Map;

/**
 * RESTEasy caches each application's client providers under a weak key, which {@link RestClientProvider} leads back to.
 * Left there, it would keep every stopped copy of an application that built a REST client.
 */
final class RestClientCache {
    private static final String OWNER = "org.jboss.resteasy.plugins.providers.RegisterBuiltin";

    private RestClientCache() {}

    /** The loader is the application's context class loader, which sees the server's RESTEasy. */
    static void forgetThisApplication(ClassLoader loader) throws ReflectiveOperationException {
        Class<?> owner = Class.forName(OWNER, false, loader);
        Field cache = owner.getDeclaredField("configuredClientFactories");
        cache.setAccessible(true);
        synchronized (owner) {
            ((Map<?, ?>) cache.get(null))
                    .values()
                    .removeIf(providers ->
                            providers instanceof Configuration client && client.isRegistered(RestClientProvider.class));
        }
    }
}
