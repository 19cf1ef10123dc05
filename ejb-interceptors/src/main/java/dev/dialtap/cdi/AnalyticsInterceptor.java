package dev.dialtap.cdi;

import dev.dialtap.api.Analytics;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.ThreadCall;
import dev.dialtap.internal.runtime.BoundMethod;
import dev.dialtap.internal.runtime.RuntimeRegistry;
import dev.dialtap.internal.span.CallSpan;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.AroundTimeout;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import java.io.Serializable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Ties a resource method to its request's call, and gives any other bound method a call of its own. Listing this class
 * in a web module's {@code beans.xml} switches DialTap on there.
 */
@Analytics
@Interceptor
public class AnalyticsInterceptor implements Serializable {
    private static final long serialVersionUID = 1L;

    @Inject
    private RuntimeRegistry runtimes;

    @AroundInvoke
    Object intercept(InvocationContext invocation) throws Exception {
        BoundMethod bound = runtimes.boundMethod(invocation.getTarget().getClass(), invocation.getMethod());
        Call current = ThreadCall.get();
        if (bound.resource()) {
            return current == null ? invocation.proceed() : proceedAsResource(invocation, current);
        }
        // A bean that a servlet filter calls runs before the request has its ids, and so cannot be its child.
        Call call = runtimes.openInvocation(bound, current != null && current.hasSpan() ? current : null);
        return call == null ? invocation.proceed() : proceedAsCall(invocation, call);
    }

    @AroundTimeout
    Object interceptTimer(InvocationContext invocation) throws Exception {
        return intercept(invocation);
    }

    private static Object proceedAsResource(InvocationContext invocation, Call call) throws Exception {
        try {
            Object result = invocation.proceed();
            if (result instanceof CompletionStage<?> stage) {
                call.resourceReturned(stage);
            }
            return result;
        } catch (Exception | Error e) {
            call.resourceThrew(e);
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The application's own stage is returned, unchanged.
    private static Object proceedAsCall(InvocationContext invocation, Call call) throws Exception {
        Object result;
        Call outer = ThreadCall.swap(call);
        try (CallSpan.Scope active = call.span().activate()) {
            result = invocation.proceed();
        } catch (Exception | Error e) {
            end(call, e);
            throw e;
        } finally {
            ThreadCall.swap(outer);
        }
        if (result instanceof CompletionStage<?> stage) {
            call.answeredWhen(() -> isDone(stage));
            stage.whenComplete((value, failure) -> end(call, failure));
        } else {
            end(call, null);
        }
        return result;
    }

    private static boolean isDone(CompletionStage<?> stage) {
        try {
            return stage instanceof Future<?> future && future.isDone();
        } catch (UnsupportedOperationException minimalStage) {
            return false;
        }
    }

    private static void end(Call call, @Nullable Throwable failure) {
        if (failure != null) {
            call.failed(failure);
        }
        call.finish(failure == null ? 200 : 500);
        call.span().end();
    }
}
