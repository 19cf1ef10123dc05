package dev.dialtap.internal.util;

import java.net.URL;

/** Tells the server's classes from an application's bundled copies, which do not mean that a feature is enabled. */
public final class ServerClasses {
    private ServerClasses() {}

    /** Whether the module sees a top-level class of that name, and it comes from one of the server's OSGi bundles. */
    public static boolean provides(String className) {
        try {
            Class<?> type = Class.forName(className, false, ServerClasses.class.getClassLoader());
            URL file = type.getResource(type.getSimpleName() + ".class");
            return file != null && file.getProtocol().startsWith("bundle");
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }
}
