package dev.dialtap.internal.server;

import dev.dialtap.DialTap;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.CallClock;
import dev.dialtap.internal.call.CallRegistry;
import dev.dialtap.internal.call.OutboundRegistry;
import dev.dialtap.internal.runtime.ApplicationRuntime;
import dev.dialtap.internal.runtime.ClientLibrary;
import dev.dialtap.internal.runtime.Host;
import dev.dialtap.internal.runtime.HostName;
import dev.dialtap.internal.runtime.ModuleRuntime;
import dev.dialtap.internal.settings.JobNamespace;
import dev.dialtap.internal.settings.MicroProfileSettings;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.settings.Site;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.util.ModuleLoaders;
import dev.dialtap.internal.util.StackRoom;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** The application's module runtimes, one for each web module that has DialTap on, from the first start to the last stop. */
@ApplicationScoped
public class RuntimeRegistry {
    private final Metrics metrics = new Metrics();
    private final FaultReporter faults = new FaultReporter(metrics, InstantSource.system());
    private final ConcurrentMap<MethodOf, BoundMethod> boundMethods = new ConcurrentHashMap<>();
    private final List<Started> started = new CopyOnWriteArrayList<>();
    private final List<Started> early = new CopyOnWriteArrayList<>();
    private final List<Runnable> startListeners = new CopyOnWriteArrayList<>();
    private final StartCheck startCheck = new StartCheck(InstantSource.system());
    private volatile @Nullable ApplicationRuntime application;
    private State state = State.RUNNING;

    @Inject
    private Instance<OptionalFeature> exporters;

    @Inject
    private OutboundOnlyModules outboundOnly;

    private enum State {
        RUNNING,
        STOPPED
    }

    private record MethodOf(Class<?> target, Method method) {}

    private record Started(ClassLoader module, ModuleRuntime runtime) {
        boolean runsThisThread() {
            return ModuleLoaders.belongsTo(ModuleLoaders.current(), module);
        }
    }

    /** Builds the runtime of the web module that this thread runs in. The caller starts its scan for background jobs. */
    public synchronized ModuleRuntime start(ModuleBeans beans) {
        Settings settings = readSettings(JobNamespace.of(ModuleBeans.applicationName(), ModuleBeans.moduleName()));
        SpanFactory spans = SpanFactory.NONE;
        for (OptionalFeature exporter : exporters) {
            spans = exporter.start(metrics, settings.tracing()).orElse(spans);
        }
        ModuleRuntime runtime = beans.builder().buildIn(new Host(application(), settings, spans));
        started.add(new Started(Thread.currentThread().getContextClassLoader(), runtime));
        if (settings.outbound().enabled()) {
            faults.guard("listing client libraries", () -> ClientLibrary.log(ModuleBeans.moduleName()));
        }
        startListeners.forEach(listener -> faults.guard("starting a web module", listener));
        return runtime;
    }

    /** Runs the task whenever a web module has switched DialTap on. */
    public void onEachStart(Runnable task) {
        startListeners.add(task);
    }

    /** Stops a module's runtime. The last one to stop drains the log, while the application's sinks are still alive. */
    public void stop(ModuleRuntime runtime) {
        long began = System.nanoTime();
        runtime.close();
        synchronized (this) {
            started.removeIf(entry -> entry.runtime() == runtime);
            if (started.isEmpty()) {
                close(runtime.settings().log().queue().shutdownTimeout().minusNanos(System.nanoTime() - began));
            }
        }
    }

    @PreDestroy
    synchronized void stopAll() {
        started.forEach(entry -> stop(entry.runtime()));
        close(ofThisModule()
                .map(runtime -> runtime.settings().log().queue().shutdownTimeout())
                .orElse(Duration.ZERO));
    }

    /** The method's cached binding. Null if it is not cached yet and too little stack is left to inspect the method. */
    @Nullable
    public BoundMethod boundMethod(Class<?> target, Method method) {
        MethodOf key = new MethodOf(target, method);
        BoundMethod known = boundMethods.get(key);
        return known != null || !StackRoom.isEnough()
                ? known
                : boundMethods.computeIfAbsent(key, unused -> BoundMethod.of(target, method));
    }

    /**
     * Opens a call for a bean's method. On failure it reports the fault and returns null, and the method runs unlogged.
     */
    @Nullable
    public Call openInvocation(BoundMethod bound, @Nullable Call parent) {
        try {
            CallRegistry calls = parent != null
                    ? parent.registry()
                    : ofThisModule().orElseGet(this::startEarly).calls();
            Call call = calls.openNested(bound.info(), bound.spanName(), parent);
            call.bind(bound.binding().api(), bound.binding().deployment());
            return call;
        } catch (RuntimeException | Error e) {
            faults.report("opening a call for " + bound.spanName(), e);
            return null;
        }
    }

    /** The runtime of this thread's web module or, for an EJB module, that of the first web module. */
    public Optional<ModuleRuntime> ofThisModule() {
        return ofThisThread(started)
                .or(() -> Stream.concat(started.stream(), early.stream())
                        .findFirst()
                        .map(Started::runtime));
    }

    /** Whether this thread runs in a web module that has a runtime of its own. */
    public boolean hasThisModule() {
        return ofThisThread(started).isPresent();
    }

    /** Whether DialTap is on for this thread's module. An EJB module has it on if any web module has. */
    public boolean isOnInThisModule() {
        return hasThisModule()
                || (!started.isEmpty() && !outboundOnly.inWebModuleOfEar())
                || OutboundOnlyModules.isOn();
    }

    /** Where this thread's outbound calls go. Null if they are off here, or DialTap cannot start. */
    @Nullable
    public OutboundRegistry outbound() {
        return ofThisThread(started)
                .or(this::forCallWithoutOwnRuntime)
                .map(runtime -> runtime.calls().outbound())
                .orElse(null);
    }

    /**
     * Finds or starts a runtime for an outbound call from a module that has none. An EJB module borrows a web module's.
     * A web module never does, since the other's settings may differ.
     */
    private Optional<ModuleRuntime> forCallWithoutOwnRuntime() {
        if (!outboundOnly.inWebModuleOfEar() && !started.isEmpty()) {
            return started.stream()
                    .map(Started::runtime)
                    .filter(runtime -> runtime.settings().outbound().enabled())
                    .findFirst();
        }
        if (!OutboundOnlyModules.isOn() || (ofThisThread(early).isEmpty() && !startCheck.passes())) {
            return Optional.empty();
        }
        outboundOnly.startAtCall();
        return ofThisThread(started).or(() -> Optional.of(startEarly()));
    }

    private static Optional<ModuleRuntime> ofThisThread(List<Started> runtimes) {
        for (Started each : runtimes) {
            if (each.runsThisThread()) {
                return Optional.of(each.runtime());
            }
        }
        return Optional.empty();
    }

    public FaultReporter faults() {
        return faults;
    }

    public Metrics metrics() {
        return metrics;
    }

    public Optional<ApplicationRuntime> applicationIfStarted() {
        return Optional.ofNullable(application);
    }

    /**
     * Serves calls that are made before their web module has started. It has no spans: touching OpenTelemetry now would
     * set it up without the web module's settings.
     */
    private synchronized ModuleRuntime startEarly() {
        return ofThisThread(early).orElseGet(() -> {
            ModuleRuntime runtime =
                    DialTap.builder().buildIn(new Host(application(), readSettings(null), SpanFactory.NONE));
            runtime.startScanOfMemory();
            early.add(new Started(Thread.currentThread().getContextClassLoader(), runtime));
            return runtime;
        });
    }

    private ApplicationRuntime application() {
        if (state == State.STOPPED) {
            throw new IllegalStateException("The application has stopped");
        }
        ApplicationRuntime shared = application;
        if (shared == null) {
            ServerFeature.logLimits();

            shared = new ApplicationRuntime(
                    ContainerThreads.bestOfThisServer(), CallClock.system(), metrics, faults, StoreLimits.STANDARD);
            application = shared;
        }
        return shared;
    }

    private void close(Duration drainLimit) {
        if (state == State.RUNNING) {
            state = State.STOPPED;
            early.forEach(entry -> entry.runtime().close());
            applicationIfStarted().ifPresent(shared -> shared.close(drainLimit));
        }
    }

    private static Settings readSettings(@Nullable String jobNamespace) {
        Config config = ConfigProvider.getConfig();
        String server = Stream.concat(
                        config.getOptionalValue("wlp.server.name", String.class).stream(), HostName.VALUE.stream())
                .collect(Collectors.joining("@"));
        Site site = new Site(ModuleBeans.applicationName(), server);
        return Settings.read(
                new MicroProfileSettings(config),
                StartCheck.OUTPUT_FOLDER,
                Runtime.getRuntime().maxMemory(),
                jobNamespace,
                site);
    }
}
