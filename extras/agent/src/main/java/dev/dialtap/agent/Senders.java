package dev.dialtap.agent;

import static java.util.Objects.requireNonNullElse;

import java.lang.ref.WeakReference;
import java.net.http.HttpClient;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Predicate;

/**
 * Finds the class loader of the module that sends a request. A thread's context class loader alone can mislead: the
 * JDK's shared threads have none of an application's, or keep that of whichever application first used them.
 */
final class Senders {
    private static final ClassLoader NO_MODULE = ClassLoader.getSystemClassLoader();
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final Map<Object, WeakReference<ClassLoader>> BUILT_BY =
            Collections.synchronizedMap(new WeakHashMap<>());

    private Senders() {}

    /**
     * Notes which module builds a client. If no application is on the stack, as when an SDK copies its client on a
     * pooled thread, the copy belongs to the original's module.
     */
    static void built(Object client) throws ReflectiveOperationException {
        Optional<ClassLoader> module = moduleOnStack();
        // The copies of an OkHttp client share its dispatcher.
        Object family = client instanceof HttpClient
                ? client
                : client.getClass().getMethod("dispatcher").invoke(client);
        WeakReference<ClassLoader> builder = new WeakReference<>(module.orElse(NO_MODULE));
        WeakReference<ClassLoader> original = BUILT_BY.putIfAbsent(family, builder);
        BUILT_BY.put(client, module.isPresent() || original == null ? builder : original);
    }

    /** The module whose code this thread is running. */
    static ClassLoader current() {
        return moduleOnStack().orElseGet(Senders::ofThread);
    }

    static void builtByThisThread(Object call) {
        BUILT_BY.put(call, new WeakReference<>(ofThread()));
    }

    static boolean knows(Object call) {
        return BUILT_BY.containsKey(call);
    }

    /**
     * The module that built the client, unless the client is shared and this thread's application is the one that
     * sends.
     */
    static ClassLoader of(Object client) {
        ClassLoader thread = ofThread();
        WeakReference<ClassLoader> noted = BUILT_BY.get(client);
        ClassLoader builder = noted == null ? null : noted.get();
        Application ofThread = Application.of(thread);
        if (builder == null || Application.of(builder) == ofThread) {
            return thread;
        }
        Predicate<Class<?>> isThreads = ofThread != null
                ? code -> Application.of(code.getClassLoader()) == ofThread
                : code -> sees(thread, code) && !sees(builder, code);
        boolean threadsCodeSends = thread != NO_MODULE
                && firstOnStack(isThreads.or(code -> Application.of(code.getClassLoader()) != null))
                        .filter(isThreads)
                        .isPresent();
        return threadsCodeSends ? thread : builder;
    }

    private static Optional<ClassLoader> moduleOnStack() {
        ClassLoader thread = ofThread();
        return firstOnStack(code -> Application.of(code.getClassLoader()) != null)
                .map(Class::getClassLoader)
                .map(code -> Application.of(code) == Application.of(thread) ? thread : code);
    }

    private static ClassLoader ofThread() {
        return requireNonNullElse(Thread.currentThread().getContextClassLoader(), NO_MODULE);
    }

    private static boolean sees(ClassLoader loader, Class<?> code) {
        try {
            return Class.forName(code.getName(), false, loader) == code;
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }

    private static Optional<Class<?>> firstOnStack(Predicate<Class<?>> wanted) {
        return STACK.walk(frames -> frames.<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                .filter(code ->
                        code.getClassLoader() != null && code.getClassLoader() != NO_MODULE && wanted.test(code))
                .findFirst());
    }
}
