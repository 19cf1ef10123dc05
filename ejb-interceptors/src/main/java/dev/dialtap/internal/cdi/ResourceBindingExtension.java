package dev.dialtap.internal.cdi;

import dev.dialtap.api.Analytics;
import dev.dialtap.internal.liberty.LibertyServer;
import dev.dialtap.internal.server.Bindings;
import dev.dialtap.internal.server.OutboundOnlyModules;
import dev.dialtap.internal.server.ServerFeature;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AnnotatedType;
import jakarta.enterprise.inject.spi.BeforeBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.WithAnnotations;
import jakarta.ws.rs.Path;
import java.lang.annotation.Documented;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.logging.Logger;

/** Binds the interceptor to every REST resource method, so that the application needs no annotation. */
public class ResourceBindingExtension implements Extension {

    /**
     * Names the missing features before Liberty fails the deployment with an obscure error. The message is not a
     * warning, because the application may not want DialTap on.
     */
    void checkServer(@Observes BeforeBeanDiscovery event) {
        ServerFeature.problem()
                .filter(missing -> !OutboundOnlyModules.isOn())
                .ifPresent(problem -> Logger.getLogger("dev.dialtap").log(LibertyServer.consoleLevel(), problem));
    }

    /**
     * Binds the interceptor to a type's resource methods. The observer selects types by the meta-annotation
     * {@code Documented}, which {@code Path} has, because naming {@code Path} would stop the deployment on a server
     * without Jakarta REST.
     */
    <T> void bind(@Observes @WithAnnotations(Documented.class) ProcessAnnotatedType<T> event) {
        Class<T> type = event.getAnnotatedType().getJavaClass();
        if (ServerFeature.REST.isPresent()
                && hasPath(event.getAnnotatedType())
                && canBeIntercepted(type)
                && !type.isAnnotationPresent(Analytics.class)) {
            event.configureAnnotatedType()
                    .filterMethods(method -> !method.isAnnotationPresent(Analytics.class)
                            && Bindings.isResourceMethod(type, method.getJavaMember()))
                    .forEach(method -> method.add(Bindings.PLAIN));
        }
    }

    private static boolean hasPath(AnnotatedType<?> type) {
        return type.isAnnotationPresent(Path.class)
                || type.getMethods().stream().anyMatch(method -> method.isAnnotationPresent(Path.class));
    }

    /**
     * Whether CDI can subclass the type. A binding on any other class would stop the deployment, so such a class is
     * left unbound, and only the servlet filters see its calls.
     */
    public static boolean canBeIntercepted(Class<?> type) {
        return !type.isInterface()
                && !Modifier.isFinal(type.getModifiers())
                && Arrays.stream(type.getDeclaredConstructors())
                        .noneMatch(made -> Modifier.isPrivate(made.getModifiers()))
                && Arrays.stream(type.getMethods())
                        .noneMatch(method ->
                                Modifier.isFinal(method.getModifiers()) && method.getDeclaringClass() != Object.class);
    }
}
