package dev.dialtap.internal.cdi;

import dev.dialtap.internal.rest.OutboundExtension;
import dev.dialtap.internal.server.ModuleBeans;
import dev.dialtap.internal.server.RuntimeRegistry;
import dev.dialtap.internal.util.ModuleLoaders;
import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.AnnotatedField;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.enterprise.inject.spi.InjectionTarget;
import jakarta.enterprise.inject.spi.ProcessInjectionTarget;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link CallCarryingExecutor} around each managed executor in a bean's fields. Liberty asks context providers
 * only for executors that an application defines itself, and not for the default one or those in {@code server.xml}.
 * In a module that has DialTap off, beans stay as they are.
 */
public class ExecutorExtension implements Extension {
    // The last instance of each bean class that was created while DialTap was off. Its web module may still be
    // starting, so its executors are wrapped later if DialTap comes on.
    private final Map<Target<?>, Unwrapped> unwrapped = new ConcurrentHashMap<>();
    private volatile @Nullable Bean<RuntimeRegistry> registryBean;
    private volatile @Nullable RuntimeRegistry runtimes;

    private record Unwrapped(
            WeakReference<Object> bean, @Nullable ClassLoader module) {}

    void noteRegistry(@Observes ProcessManagedBean<RuntimeRegistry> event) {
        registryBean = event.getBean();
    }

    void started(@Observes AfterDeploymentValidation event, BeanManager beans) {
        if (registryBean != null) {
            RuntimeRegistry registry = ModuleBeans.reference(beans, registryBean, RuntimeRegistry.class);
            registry.onEachStart(this::wrapEarlyBeans);
            runtimes = registry;
        }
    }

    private void wrapEarlyBeans() {
        unwrapped.forEach((target, early) -> {
            Object bean = early.bean().get();
            if (bean != null && ModuleLoaders.as(early.module(), this::isOn)) {
                target.wrapIn(bean);
                unwrapped.remove(target, early);
            }
        });
    }

    private boolean isOn() {
        RuntimeRegistry registry = runtimes;
        return registry != null && registry.isOnInThisModule();
    }

    <T> void wrapExecutors(@Observes ProcessInjectionTarget<T> event) {
        List<Field> fields = event.getAnnotatedType().getFields().stream()
                .filter(field -> !field.isStatic())
                .map(AnnotatedField::getJavaMember)
                .filter(field -> field.getType().isInterface() && Executor.class.isAssignableFrom(field.getType()))
                .filter(Field::trySetAccessible)
                .toList();
        if (!fields.isEmpty()) {
            event.setInjectionTarget(new Target<>(event.getInjectionTarget(), fields));
        }
    }

    private final class Target<T> implements InjectionTarget<T> {
        private final InjectionTarget<T> original;
        private final List<Field> executors;

        Target(InjectionTarget<T> original, List<Field> executors) {
            this.original = original;
            this.executors = executors;
        }

        @Override
        public void inject(T bean, CreationalContext<T> context) {
            original.inject(bean, context);
            wrapIfOn(bean);
        }

        /** Wraps again, since a bean may look its executor up in {@code @PostConstruct}. */
        @Override
        public void postConstruct(T bean) {
            original.postConstruct(bean);
            wrapIfOn(bean);
        }

        @Override
        public T produce(CreationalContext<T> context) {
            return original.produce(context);
        }

        @Override
        public void preDestroy(T bean) {
            original.preDestroy(bean);
        }

        @Override
        public void dispose(T bean) {
            original.dispose(bean);
        }

        @Override
        public Set<InjectionPoint> getInjectionPoints() {
            return original.getInjectionPoints();
        }

        private void wrapIfOn(T bean) {
            try {
                if (isOn()) {
                    wrapIn(bean);
                } else {
                    unwrapped.put(this, new Unwrapped(new WeakReference<>(bean), ModuleLoaders.current()));
                }
            } catch (RuntimeException | LinkageError e) {
                OutboundExtension.report("wrapping a bean's executor", e);
            }
        }

        private void wrapIn(Object bean) {
            for (Field field : executors) {
                try {
                    if (field.get(bean) instanceof Executor executor) {
                        Object carrying = CallCarryingExecutor.around(executor);
                        if (carrying != executor && field.getType().isInstance(carrying)) {
                            field.set(bean, carrying);
                        }
                    }
                } catch (IllegalAccessException | RuntimeException | LinkageError e) {
                    // The bean keeps its executor, whose tasks then run outside the call.
                    OutboundExtension.report("wrapping a bean's executor", e);
                }
            }
        }
    }
}
