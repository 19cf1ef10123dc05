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
import org.jspecify.annotations.Nullable;

/** Starts DialTap for a web module that has outbound calls on, but not the interceptor for the calls that it serves. */
@ApplicationScoped
class OutboundOnlyModules {
    private final Queue<ModuleRuntime> started = new ConcurrentLinkedQueue<>();
    private volatile @Nullable ClassLoader ofEar;

    @Inject
    private RuntimeRegistry runtimes;

    /** Before the application's own observers, which may call a model. */
    void start(@Observes @Priority(0) @Initialized(ApplicationScoped.class) Object module) {
        if (isWebModule(module)) {
            startIfOn();
        } else {
            ofEar = Thread.currentThread().getContextClassLoader();
        }
    }

    /** An EAR's EJB module is not told that a web module has started, so there its first outbound call starts DialTap. */
    void startAtCall() {
        ClassLoader ear = ofEar;
        if (ear != null && ear != Thread.currentThread().getContextClassLoader() && !ModuleBeans.inEnterpriseBean()) {
            startIfOn();
        }
    }

    private void startIfOn() {
        if (ServerFeature.CONFIG.isPresent() && OutboundSettings.isEnabled()) {
            ModuleBeans.ofThisModule()
                    .filter(beans -> !beans.enablesInterceptor())
                    .ifPresent(this::startOnce);
        }
    }

    private synchronized void startOnce(ModuleBeans beans) {
        if (runtimes.hasThisModule()) {
            return;
        }
        ModuleRuntime runtime = runtimes.startWithoutScan(beans);
        started.add(runtime);
        runtime.startScan();
        Logger.getLogger("dev.dialtap")
                .info("DialTap logs the calls that the web module " + ModuleBeans.moduleName()
                        + " makes to models, and none that it serves");
    }

    /** While the application's sinks are still alive. */
    void stop(@Observes @BeforeDestroyed(ApplicationScoped.class) Object application) {
        for (ModuleRuntime runtime = started.poll(); runtime != null; runtime = started.poll()) {
            runtimes.stop(runtime);
        }
    }

    /** By name, since a MicroProfile server may hide the servlet API. */
    static boolean isWebModule(Object payload) {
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
