package dev.dialtap.api;

import jakarta.enterprise.util.Nonbinding;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Binds the analytics interceptor. A REST resource is intercepted anyway, so there this annotation only names the API
 * or the deployment. On any other bean or EJB method it gives each invocation a span and an entry of its own, nested in
 * the current call if there is one.
 */
@Documented
@Inherited
@InterceptorBinding
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Analytics {
    /** The one API that the method serves, for when its path does not identify the API. */
    @Nonbinding
    LlmApi[] api() default {};

    /** The deployment that the method serves, for when neither the path nor the request's model names one. */
    @Nonbinding
    String deployment() default "";
}
