package dev.dialtap.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code -javaagent:dialtap-agent.jar}. It loads Byte Buddy only once it meets a {@link ClientClass}. */
public final class Agent implements ClassFileTransformer {
    /** DialTap reads this system property for its startup line about client libraries. */
    private static final String INSTALLED = "dev.dialtap.agent.installed";

    private Agent() {}

    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        if (Boolean.getBoolean(INSTALLED)) {
            return;
        }
        try {
            // This comes first, so that ClientClass is loaded before the transformer runs. Another agent may have
            // loaded a client already.
            Class<?>[] loaded = Stream.<Class<?>>of(instrumentation.getAllLoadedClasses())
                    .filter(type -> ClientClass.named(type.getName().replace('.', '/')) != null)
                    .toArray(Class<?>[]::new);
            instrumentation.addTransformer(new Agent(), true);
            instrumentation.retransformClasses(loaded);
            System.setProperty(INSTALLED, "true");
        } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
            // An exception from here would end the JVM.
            warn("could not start", e);
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            ProtectionDomain domain,
            byte[] file) {
        ClientClass client = name == null ? null : ClientClass.named(name);
        try {
            return name == null || client == null ? null : Weaver.advise(client, name.replace('/', '.'), loader, file);
        } catch (RuntimeException | LinkageError e) {
            warn("could not change " + name, e);
            System.clearProperty(INSTALLED);
            return null;
        }
    }

    /**
     * Writes to standard error, because a logger would start java.util.logging before Liberty has set its log manager.
     */
    static void warn(String what, Throwable cause) {
        System.err.println("The DialTap agent " + what + ", so calls to models may not be logged: " + cause);
    }
}
