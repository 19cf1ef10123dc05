package dev.dialtap.agent;

import java.lang.reflect.Field;
import java.net.http.HttpClient;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The methods that the advice calls. It calls them by reflection through the system class loader, because neither the
 * JDK's classes nor an application's can link to the agent's. After a null result the client's own code runs.
 */
public final class Hooks {
    static final String NAME = "dev.dialtap.agent.Hooks";

    /** The field that {@link Weaver} adds to an SDK's {@code RequestOptions}. It holds an {@link Origin}. */
    static final String ORIGIN_FIELD = "dialTapOrigin";

    // Set while a tap is created, since that builds a private copy of an OkHttp client, which must not be tapped again.
    private static final ThreadLocal<Boolean> TAPPING = new ThreadLocal<>();
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private Hooks() {}

    public static void built(Object client) throws ReflectiveOperationException {
        if (TAPPING.get() == null) {
            Senders.built(client);
        }
    }

    public static @Nullable HttpClient tappedJdkClient(HttpClient client, HttpClient inner) {
        return (HttpClient) inApplication(client, application -> application.wrap(inner));
    }

    public static @Nullable Object tappedOkHttpCall(Object client, Object arguments) {
        return inApplication(client, application -> {
            Object call = application.okHttpTap(client.getClass()).apply(client, arguments);
            if (call != null) {
                Senders.builtByThisThread(call);
            }
            return call;
        });
    }

    public static @Nullable Object okHttpCallback(Object call, @Nullable Object callback) {
        Object carrying = Senders.knows(call)
                ? inApplication(
                        call,
                        application -> application.okHttpTap(call.getClass()).apply(call, callback))
                : null;
        return carrying == null ? callback : carrying;
    }

    /** Gives the options the origin of their source or, without a source, this thread's. */
    public static void optionsDerived(@Nullable Object source, Object options) throws ReflectiveOperationException {
        Field origin = options.getClass().getField(ORIGIN_FIELD);
        origin.set(options, source == null ? currentOrigin(options) : origin.get(source));
    }

    /** Enters the origin of the {@code RequestOptions} among a method's arguments, and returns the action that leaves it. */
    public static @Nullable Runnable enterOriginOfOptions(@Nullable Object[] arguments)
            throws ReflectiveOperationException {
        for (Object argument : arguments) {
            if (argument != null
                    && argument.getClass().getName().endsWith(".RequestOptions")
                    && argument.getClass().getField(ORIGIN_FIELD).get(argument) instanceof Origin origin) {
                return origin.enter();
            }
        }
        return null;
    }

    /** An action that runs in this thread's origin, on whichever thread it is called. */
    public static Supplier<?> inThisOrigin(Supplier<?> action) {
        return currentOrigin(action) instanceof Origin origin ? origin.around(action) : action;
    }

    private static @Nullable Object currentOrigin(Object user) {
        return inApplication(user, Senders::current, Application::origin);
    }

    private interface Step {
        @Nullable
        Object in(Application application) throws ReflectiveOperationException;
    }

    private static @Nullable Object inApplication(Object client, Step step) {
        return inApplication(client, () -> Senders.of(client), step);
    }

    /** Runs the step with the context class loader of the sender's module, which the tap uses to find its settings. */
    private static @Nullable Object inApplication(Object client, Supplier<ClassLoader> sender, Step step) {
        if (TAPPING.get() != null) {
            return null;
        }
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        try {
            TAPPING.set(true);
            ClassLoader module = sender.get();
            Application application = Application.of(module);
            if (application == null) {
                return null;
            }
            thread.setContextClassLoader(module);
            return step.in(application);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            if (!WARNED.getAndSet(true)) {
                Agent.warn("failed to tap a " + client.getClass().getName(), e);
            }
            return null;
        } finally {
            thread.setContextClassLoader(own);
            TAPPING.remove();
        }
    }
}
