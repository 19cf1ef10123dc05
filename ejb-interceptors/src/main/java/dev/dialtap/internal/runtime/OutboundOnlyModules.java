package dev.dialtap.internal.runtime;

import dev.dialtap.internal.settings.OutboundSettings;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.BeforeDestroyed;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;

/** Starts DialTap for a web module that has outbound calls on, but not the interceptor for the calls that it serves. */
@ApplicationScoped
class OutboundOnlyModules {
    private final Queue<ModuleRuntime> started = new ConcurrentLinkedQueue<>();

    @Inject
    private RuntimeRegistry runtimes;

    /** Before the application's own observers, which may call a model. */
    void start(@Observes @Priority(0) @Initialized(ApplicationScoped.class) Object module) {
        if (!isWebModule(module) || !ServerFeature.CONFIG.isPresent() || !OutboundSettings.isEnabled()) {
            return;
        }
        ModuleBeans.ofThisModule().filter(beans -> !beans.enablesInterceptor()).ifPresent(beans -> {
            ModuleRuntime runtime = runtimes.startWithoutScan(beans);
            started.add(runtime);
            runtime.startScan();
            Logger.getLogger("dev.dialtap")
                    .info("DialTap logs the calls that the web module " + ModuleBeans.moduleName()
                            + " makes to models, and none that it serves");
        });
    }

    /** While the application's sinks are still alive. */
    void stop(@Observes @BeforeDestroyed(ApplicationScoped.class) Object application) {
        for (ModuleRuntime runtime = started.poll(); runtime != null; runtime = started.poll()) {
            runtimes.stop(runtime);
        }
    }

    /** By name, since a MicroProfile server may hide the servlet API. */
    private static boolean isWebModule(Object payload) {
        try {
            return Class.forName(
                            "jakarta.servlet.ServletContext",
                            false,
                            payload.getClass().getClassLoader())
                    .isInstance(payload);
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
