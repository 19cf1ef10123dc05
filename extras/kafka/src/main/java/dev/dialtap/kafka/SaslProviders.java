package dev.dialtap.kafka;

import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Kafka's login modules add providers to the JVM for good, which would keep a stopped application loaded. Removing them
 * at the stop would break another application whose own were turned away for having the same names. So they get names
 * of their own at once, and go by those.
 */
final class SaslProviders {
    private final List<String> adopted = new ArrayList<>();
    private boolean closed;

    private static final class Renamed extends Provider {
        private static final long serialVersionUID = 1L;

        Renamed(Provider original) {
            super(original.getName() + " " + UUID.randomUUID(), original.getVersionStr(), original.getInfo());
            putAll(original);
        }
    }

    /** Takes those that this application's Kafka has added. A shared library's stay as they are. */
    synchronized void adopt() {
        for (Provider provider : Security.getProviders()) {
            Class<?> type = provider.getClass();
            if (type.getClassLoader() == getClass().getClassLoader()
                    && type.getName().startsWith("org.apache.kafka.")) {
                if (!closed) {
                    Provider renamed = new Renamed(provider);
                    Security.addProvider(renamed);
                    adopted.add(renamed.getName());
                }
                Security.removeProvider(provider.getName());
            }
        }
    }

    synchronized void close() {
        closed = true;
        adopted.forEach(Security::removeProvider);
    }
}
