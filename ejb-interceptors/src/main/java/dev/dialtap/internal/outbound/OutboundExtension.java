package dev.dialtap.internal.outbound;

import dev.dialtap.internal.runtime.RuntimeRegistry;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.BeforeShutdown;
import jakarta.enterprise.inject.spi.Extension;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Makes the application's runtimes reachable from client libraries, whose objects and threads know nothing of CDI. */
public class OutboundExtension implements Extension {
    // More than one only if applications share the module's classes.
    private static final List<RuntimeRegistry> RUNNING = new CopyOnWriteArrayList<>();

    private @Nullable RuntimeRegistry own;

    /** Null if the application has not started, or cannot be told from another. */
    static @Nullable RuntimeRegistry runtimes() {
        List<RuntimeRegistry> running = List.copyOf(RUNNING);
        return running.size() == 1
                ? running.get(0)
                : running.stream()
                        .filter(RuntimeRegistry::hasThisModule)
                        .findFirst()
                        .orElse(null);
    }

    void started(@Observes AfterDeploymentValidation event, BeanManager beans) {
        for (Bean<?> bean : beans.getBeans(RuntimeRegistry.class)) {
            if (own == null) {
                own = (RuntimeRegistry)
                        beans.getReference(bean, RuntimeRegistry.class, beans.createCreationalContext(bean));
                RUNNING.add(own);
            }
        }
    }

    void stopped(@Observes BeforeShutdown event) {
        RUNNING.removeIf(runtimes -> runtimes == own);
        RestClientCaches.forgetThisApplication();
    }
}
