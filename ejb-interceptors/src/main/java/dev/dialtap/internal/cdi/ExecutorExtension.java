package dev.dialtap.internal.cdi;

import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AnnotatedField;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.enterprise.inject.spi.InjectionTarget;
import jakarta.enterprise.inject.spi.ProcessInjectionTarget;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;

/**
 * Puts a {@link CallCarryingExecutor} around each managed executor in a bean's fields. Liberty asks context providers
 * only for executors that an application defines itself, and not for the default one or those in {@code server.xml}.
 */
public class ExecutorExtension implements Extension {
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

    private record Target<T>(InjectionTarget<T> original, List<Field> executors) implements InjectionTarget<T> {
        @Override
        public void inject(T bean, CreationalContext<T> context) {
            original.inject(bean, context);
            wrapIn(bean);
        }

        /** A bean may look its executor up only now. */
        @Override
        public void postConstruct(T bean) {
            original.postConstruct(bean);
            wrapIn(bean);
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

        private void wrapIn(T bean) {
            for (Field field : executors) {
                try {
                    if (field.get(bean) instanceof Executor executor) {
                        Object carrying = CallCarryingExecutor.around(executor);
                        if (carrying != executor && field.getType().isInstance(carrying)) {
                            field.set(bean, carrying);
                        }
                    }
                } catch (IllegalAccessException cannotBeSet) {
                    // The bean keeps its executor, whose tasks then run outside the call.
                }
            }
        }
    }
}
