package dev.dialtap.internal.server;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.Analytics;
import dev.dialtap.api.LlmApi;
import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.ws.rs.HttpMethod;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a method's {@link Analytics} and Jakarta REST annotations. */
public final class Bindings {
    /** An {@link Analytics} annotation with no API and no deployment. */
    public static final Analytics PLAIN = new Literal();

    private Bindings() {}

    /** The members of an {@link Analytics} binding. A member that the method omits comes from its class. */
    public record Binding(@Nullable LlmApi api, String deployment) {
        public boolean isEmpty() {
            return api == null && deployment.isEmpty();
        }
    }

    public static Binding of(Class<?> bean, Method method) {
        Analytics onMethod = requireNonNullElse(implementation(bean, method).getAnnotation(Analytics.class), PLAIN);
        Analytics onClass = requireNonNullElse(bean.getAnnotation(Analytics.class), PLAIN);
        LlmApi[] apis = onMethod.api().length > 0 ? onMethod.api() : onClass.api();
        if (apis.length > 1) {
            throw new IllegalStateException("@Analytics on " + method + " names " + apis.length + " APIs; name one");
        }
        return new Binding(
                apis.length == 0 ? null : apis[0],
                onMethod.deployment().isEmpty() ? onClass.deployment() : onMethod.deployment());
    }

    /** Whether the method answers HTTP requests, by its own annotations or by those of a method it overrides. */
    public static boolean isResourceMethod(Class<?> type, Method method) {
        boolean declaredHere = Arrays.stream(type.getDeclaredMethods())
                .filter(declared -> sameSignature(declared, method))
                .flatMap(declared -> Arrays.stream(declared.getAnnotations()))
                .anyMatch(annotation -> annotation.annotationType().isAnnotationPresent(HttpMethod.class));
        return declaredHere
                || Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                        .anyMatch(above -> isResourceMethod(above, method));
    }

    /** The bean class's implementation. Jakarta REST may report the interface's method, which lacks the binding. */
    private static Method implementation(Class<?> bean, Method method) {
        return Arrays.stream(bean.getMethods())
                .filter(candidate -> sameSignature(candidate, method) && candidate.isAnnotationPresent(Analytics.class))
                .findFirst()
                .orElse(method);
    }

    private static boolean sameSignature(Method one, Method other) {
        return one.getName().equals(other.getName())
                && Arrays.equals(one.getParameterTypes(), other.getParameterTypes());
    }

    @SuppressWarnings("BadAnnotationImplementation") // AnnotationLiteral has equals and hashCode.
    private static final class Literal extends AnnotationLiteral<Analytics> implements Analytics {
        private static final long serialVersionUID = 1L;

        @Override
        public LlmApi[] api() {
            return new LlmApi[0];
        }

        @Override
        public String deployment() {
            return "";
        }
    }
}
