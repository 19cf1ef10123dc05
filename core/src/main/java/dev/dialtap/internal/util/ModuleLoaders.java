package dev.dialtap.internal.util;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Identifies an application's modules by the context class loader, the only context on a library's thread. */
public final class ModuleLoaders {

    private ModuleLoaders() {}

    public static @Nullable ClassLoader current() {
        return Thread.currentThread().getContextClassLoader();
    }

    /** Whether the loader sees this copy of DialTap. The loader of the JDK's common pool does not. */
    public static boolean isOfThisApplication(@Nullable ClassLoader loader) {
        return sees(loader, ModuleLoaders.class);
    }

    /** Whether the loader resolves the class's name to this very class. */
    public static boolean sees(@Nullable ClassLoader loader, Class<?> type) {
        return find(type.getName(), loader).equals(Optional.of(type));
    }

    /** The class of that name, uninitialised; empty if the loader lacks it or cannot link it. */
    public static Optional<Class<?>> find(String className, @Nullable ClassLoader loader) {
        try {
            return Optional.of(Class.forName(className, false, loader));
        } catch (ClassNotFoundException | LinkageError absent) {
            return Optional.empty();
        }
    }

    /** Runs the work with {@code module} as the context class loader. If that is null, the thread keeps its own. */
    public static <T extends @Nullable Object> T as(@Nullable ClassLoader module, Supplier<T> work) {
        ClassLoader own = current();
        if (module == null || module == own) {
            return work.get();
        }
        Thread.currentThread().setContextClassLoader(module);
        try {
            return work.get();
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    /** Whether the loader is the module's context class loader, or one that the application made below it. */
    public static boolean belongsTo(@Nullable ClassLoader loader, ClassLoader module) {
        for (ClassLoader above = loader; above != null; above = above.getParent()) {
            if (above == module) {
                return true;
            }
        }
        return false;
    }

    public static boolean loadedDialTap(@Nullable ClassLoader loader) {
        return loader == ModuleLoaders.class.getClassLoader();
    }
}
