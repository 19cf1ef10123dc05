package dev.dialtap.kafka;

import java.util.function.Supplier;

/** Kafka finds classes by the thread's loader, which in an EAR may be that of a WAR with another copy of Kafka. */
final class OwnClassLoader {
    private OwnClassLoader() {}

    static boolean has(String className) {
        try {
            Class.forName(className, false, OwnClassLoader.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    static <T> T call(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(OwnClassLoader.class.getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
