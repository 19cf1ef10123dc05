package dev.dialtap.internal.server;

import dev.dialtap.internal.runtime.ModuleRuntime;
import dev.dialtap.internal.settings.MicroProfileSettings;
import dev.dialtap.internal.settings.OutboundSettings;
import dev.dialtap.internal.util.ModuleLoaders;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.BeforeDestroyed;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts DialTap for a web module that logs only its outbound calls, because it has not enabled the interceptor. */
@ApplicationScoped
public class OutboundOnlyModules {
    private final Queue<ModuleRuntime> started = new ConcurrentLinkedQueue<>();
    private volatile @Nullable ClassLoader ofEar;

    @Inject
    private RuntimeRegistry runtimes;

    /** Starts DialTap before the application's own observers run, since they may call a model. */
    void start(@Observes @Priority(0) @Initialized(ApplicationScoped.class) Object module) {
        if (isWebModule(module)) {
            webModuleStarts();
        } else {
            ofEar = Thread.currentThread().getContextClassLoader();
        }
    }

    /**
     * Starts DialTap at an EAR web module's first outbound call. CDI fires no start event for one that has no beans.
     */
    void startAtCall() {
        if (inWebModuleOfEar()) {
            startIfOn();
        }
    }

    /** Whether this thread runs in one of an EAR's web modules, and not in an enterprise bean or the EAR's libraries. */
    boolean inWebModuleOfEar() {
        ClassLoader ear = ofEar;
        ClassLoader thread = ModuleLoaders.current();
        return ear != null
                && !ModuleLoaders.belongsTo(thread, ear)
                && !ModuleLoaders.loadedDialTap(thread)
                && ModuleLoaders.isOfThisApplication(thread)
                && !ModuleBeans.inEnterpriseBean();
    }

    /** Whether the settings that this thread sees switch outbound calls on. */
    public static boolean isOn() {
        return ServerFeature.CONFIG.isPresent()
                && OutboundSettings.isEnabled(MicroProfileSettings.of(ModuleLoaders.current()));
    }

    /**
     * Handles a web module's start. If it enables the interceptor but the server lacks a required feature, it fails
     * here, since the listener may never run.
     */
    public void webModuleStarts() {
        Optional<String> problem = ServerFeature.problem();
        if (problem.isPresent()
                && ModuleBeans.ofThisModule()
                        .filter(ModuleBeans::enablesInterceptor)
                        .isPresent()) {
            throw new IllegalStateException(problem.get());
        }
        startIfOn();
    }

    private void startIfOn() {
        if (isOn()) {
            ModuleBeans.ofThisModule()
                    .filter(beans -> !beans.enablesInterceptor())
                    .ifPresent(this::startOnce);
        }
    }

    private synchronized void startOnce(ModuleBeans beans) {
        if (runtimes.hasThisModule()) {
            return;
        }
        ModuleRuntime runtime = runtimes.start(beans);
        started.add(runtime);
        runtime.startScan();
        Logger.getLogger("dev.dialtap")
                .info("DialTap logs the calls that the web module " + ModuleBeans.moduleName()
                        + " makes to models, and none that it serves");
    }

    /** Stops before the application's beans are destroyed, so that its sinks get the last entries. */
    void stop(@Observes @BeforeDestroyed(ApplicationScoped.class) Object application) {
        for (ModuleRuntime runtime = started.poll(); runtime != null; runtime = started.poll()) {
            runtimes.stop(runtime);
        }
    }

    /**
     * Whether an event's payload is a {@code ServletContext}. It is matched by name, since a server may hide the
     * servlet API.
     */
    public static boolean isWebModule(Object payload) {
        return ModuleLoaders.find(
                        "jakarta.servlet.ServletContext", payload.getClass().getClassLoader())
                .filter(type -> type.isInstance(payload))
                .isPresent();
    }
}
