package dev.dialtap.internal.rest;

import dev.dialtap.internal.call.BlockingAttempt;
import dev.dialtap.internal.call.OutboundRegistry;
import dev.dialtap.internal.liberty.RestClientCaches;
import dev.dialtap.internal.server.ModuleBeans;
import dev.dialtap.internal.server.OutboundOnlyModules;
import dev.dialtap.internal.server.RuntimeRegistry;
import dev.dialtap.internal.server.ServerFeature;
import dev.dialtap.internal.server.StartCheck;
import dev.dialtap.internal.util.ModuleLoaders;
import jakarta.enterprise.context.BeforeDestroyed;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.BeforeShutdown;
import jakarta.enterprise.inject.spi.DeploymentException;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import jakarta.ws.rs.core.Configuration;
import java.lang.annotation.Annotation;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Makes the application's runtimes reachable from client libraries, whose objects and threads know nothing of CDI. */
public class OutboundExtension implements Extension {
    // The registry of each running application. There are several only if applications share DialTap's classes.
    private static final List<RuntimeRegistry> RUNNING = new CopyOnWriteArrayList<>();

    private final Map<ProtectionDomain, Class<?>> beanOfEachArchive = new ConcurrentHashMap<>();
    // These beans are saved during discovery, because on Payara an extension's BeanManager finds no bean by its type.
    private volatile @Nullable Bean<RuntimeRegistry> registryBean;
    private volatile @Nullable Bean<OutboundOnlyModules> outboundOnlyBean;
    private @Nullable RuntimeRegistry own;
    private Runnable stopListening = () -> {};

    /** Null if outbound calls are off in this thread's web module. */
    public static @Nullable OutboundRegistry registryOfThisModule() {
        RuntimeRegistry runtimes = runtimes();
        return runtimes == null ? null : runtimes.outbound();
    }

    /** Counts a failure of DialTap's, and warns of it. It never throws. */
    public static void report(String activity, Throwable cause) {
        try {
            RuntimeRegistry runtimes = runtimes();
            if (runtimes != null) {
                runtimes.faults().report(activity, cause);
            }
        } catch (RuntimeException | Error stopping) {
            Logger.getLogger("dev.dialtap").log(Level.FINE, "DialTap is not running", stopping);
        }
    }

    /** This application's runtimes; null if it has not started, or cannot be distinguished from another application. */
    public static @Nullable RuntimeRegistry runtimes() {
        List<RuntimeRegistry> running = List.copyOf(RUNNING);
        return running.size() == 1
                ? running.get(0)
                : running.stream()
                        .filter(RuntimeRegistry::hasThisModule)
                        .findFirst()
                        .orElse(null);
    }

    void noteRegistry(@Observes ProcessManagedBean<RuntimeRegistry> event) {
        registryBean = event.getBean();
    }

    void noteOutboundOnly(@Observes ProcessManagedBean<OutboundOnlyModules> event) {
        outboundOnlyBean = event.getBean();
    }

    void noteArchive(@Observes ProcessManagedBean<?> event) {
        Class<?> type = event.getBean().getBeanClass();
        if (ModuleLoaders.isOfThisApplication(type.getClassLoader())) {
            beanOfEachArchive.putIfAbsent(type.getProtectionDomain(), type);
        }
    }

    /**
     * Adds observers for the start of each web module and the end of its requests. CDI sends a web module's events only
     * to that module's observers, and DialTap's jar is a separate module in an EAR, and on Payara in a WAR too. So the
     * observers are added to one bean class of every archive.
     */
    void observeWebModules(@Observes AfterBeanDiscovery event, BeanManager beans) {
        Bean<OutboundOnlyModules> outboundOnly = outboundOnlyBean;
        for (Class<?> type : beanOfEachArchive.values()) {
            observe(event, type, Initialized.Literal.APPLICATION, starting -> {
                if (outboundOnly != null && OutboundOnlyModules.isWebModule(starting)) {
                    ModuleBeans.reference(beans, outboundOnly, OutboundOnlyModules.class)
                            .webModuleStarts();
                }
            });
            if (ServerFeature.REST.isPresent()) {
                // A failed blocking send is normally noticed when the thread leaves its ThreadContext. That never
                // happens in a web module without AnalyticsListener, so check at the end of each request too.
                observe(event, type, BeforeDestroyed.Literal.REQUEST, ending -> BlockingAttempt.failIfSendReturned());
            }
        }
        beanOfEachArchive.clear();
    }

    /** Adds an observer to the module of that bean class. It runs before the application's own, which may call a model. */
    private static void observe(
            AfterBeanDiscovery discovery, Class<?> bean, Annotation qualifier, Consumer<Object> observer) {
        discovery
                .addObserverMethod()
                .beanClass(bean)
                .observedType(Object.class)
                .addQualifier(qualifier)
                .priority(0)
                .notifyWith(event -> observer.accept(event.getEvent()));
    }

    void started(@Observes AfterDeploymentValidation event, BeanManager beans) {
        StartCheck.problemAtDeployment().map(DeploymentException::new).ifPresent(event::addDeploymentProblem);
        if (registryBean != null && own == null) {
            own = ModuleBeans.reference(beans, registryBean, RuntimeRegistry.class);
            RUNNING.add(own);
            if (ServerFeature.REST.isPresent()) {
                stopListening = AddedRestCallFilter.addAtEachBuild();
            }
        }
    }

    void stopped(@Observes BeforeShutdown event) {
        stopListening.run();
        RUNNING.removeIf(runtimes -> runtimes == own);
        RestClientCaches.evict(
                cached -> cached instanceof Configuration client && client.isRegistered(RestClientProvider.class),
                listener -> listener instanceof RestClientPropagation);
    }
}
