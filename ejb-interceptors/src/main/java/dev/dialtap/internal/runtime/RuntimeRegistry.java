package dev.dialtap.internal.runtime;

import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.CallClock;
import dev.dialtap.internal.call.CallRegistry;
import dev.dialtap.internal.call.OutboundRegistry;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.settings.JobNamespace;
import dev.dialtap.internal.settings.OutboundSettings;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.span.SpanFactory;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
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
    private volatile @Nullable ApplicationRuntime application;
    private volatile @Nullable ModuleRuntime early;
    private boolean stopped;

    @Inject
    private Instance<OptionalFeature> exporters;

    @Inject
    private OutboundOnlyModules outboundOnly;

    private record MethodOf(Class<?> target, Method method) {}

    private record Started(ClassLoader module, ModuleRuntime runtime) {}

    /** Starts the runtime of the web module that this thread runs in. */
    public ModuleRuntime start(ModuleBeans beans) {
        ModuleRuntime runtime = startWithoutScan(beans);
        beans.startup().whenStarted(runtime::startScan);
        return runtime;
    }

    synchronized ModuleRuntime startWithoutScan(ModuleBeans beans) {
        Settings settings = readSettings(JobNamespace.of(ModuleBeans.applicationName(), ModuleBeans.moduleName()));
        SpanFactory spans = SpanFactory.NONE;
        for (OptionalFeature exporter : exporters) {
            spans = exporter.start(metrics, settings.tracing()).orElse(spans);
        }
        ModuleRuntime runtime = application()
                .build(settings, spans, beans.sinks(), beans.jobSources(), beans.shippers(), beans.bodyFilters());
        started.add(new Started(Thread.currentThread().getContextClassLoader(), runtime));
        return runtime;
    }

    /** The last web module to stop drains the log, while the application's sinks are still alive. */
    public void stop(ModuleRuntime runtime) {
        long began = System.nanoTime();
        runtime.close();
        synchronized (this) {
            started.removeIf(entry -> entry.runtime() == runtime);
            if (started.isEmpty()) {
                close(runtime.settings().log().shutdownTimeout().minusNanos(System.nanoTime() - began));
            }
        }
    }

    @PreDestroy
    synchronized void stopAll() {
        started.forEach(entry -> stop(entry.runtime()));
        close(ofThisModule()
                .map(runtime -> runtime.settings().log().shutdownTimeout())
                .orElse(Duration.ZERO));
    }

    public BoundMethod boundMethod(Class<?> target, Method method) {
        return boundMethods.computeIfAbsent(new MethodOf(target, method), key -> BoundMethod.of(target, method));
    }

    /** Null if the call could not be opened, which is reported; the method then runs untapped. */
    @Nullable
    public Call openInvocation(BoundMethod bound, @Nullable Call parent) {
        try {
            CallRegistry calls = parent != null
                    ? parent.siblings()
                    : ofThisModule().orElseGet(this::startEarly).calls();
            Call call = calls.openNested(bound.info(), bound.spanName(), parent);
            call.bind(bound.binding().api(), bound.binding().deployment());
            return call;
        } catch (RuntimeException e) {
            faults.report("opening a call for " + bound.spanName(), e);
            return null;
        }
    }

    /** The runtime of this thread's web module or, for an EJB module, that of the first web module. */
    public Optional<ModuleRuntime> ofThisModule() {
        ClassLoader module = Thread.currentThread().getContextClassLoader();
        return started.stream()
                .filter(entry -> entry.module() == module)
                .findFirst()
                .or(() -> started.stream().findFirst())
                .map(Started::runtime)
                .or(() -> Optional.ofNullable(early));
    }

    /** Whether this thread runs in a web module that has a runtime of its own. */
    public boolean hasThisModule() {
        ClassLoader module = Thread.currentThread().getContextClassLoader();
        return started.stream().anyMatch(entry -> entry.module() == module);
    }

    /** Where this thread's outbound calls go. Null if nothing has started and they are off, or after a failure. */
    @Nullable
    public OutboundRegistry outbound() {
        try {
            if (!hasThisModule()) {
                outboundOnly.startAtCall();
            }
            Optional<ModuleRuntime> running = ofThisModule();
            if (running.isEmpty() && !OutboundSettings.isEnabled()) {
                return null;
            }
            return running.orElseGet(this::startEarly).calls().outbound();
        } catch (RuntimeException e) {
            faults.report("opening an outbound call", e);
            return null;
        }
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
     * Serves beans that are called before any web module has started. It has no spans: touching OpenTelemetry now would
     * set it up without the web module's settings.
     */
    private synchronized ModuleRuntime startEarly() {
        ModuleRuntime runtime = early;
        if (runtime == null) {
            runtime = application()
                    .build(readSettings(null), SpanFactory.NONE, Map.of(), List.of(), List.of(), List.of());
            runtime.startScanOfMemory();
            early = runtime;
        }
        return runtime;
    }

    private ApplicationRuntime application() {
        if (stopped) {
            throw new IllegalStateException("The application has stopped");
        }
        ApplicationRuntime shared = application;
        if (shared == null) {
            ServerFeature.logAbsentOptions();
            shared = new ApplicationRuntime(ApplicationThreads.ofThisServer(), CallClock.system(), metrics, faults);
            application = shared;
        }
        return shared;
    }

    private void close(Duration drainLimit) {
        if (!stopped) {
            stopped = true;
            Optional.ofNullable(early).ifPresent(ModuleRuntime::close);
            applicationIfStarted().ifPresent(shared -> shared.close(drainLimit));
        }
    }

    private static Settings readSettings(@Nullable String jobNamespace) {
        Config config = ConfigProvider.getConfig();
        // Liberty runs a server in its output folder.
        return Settings.read(
                config, Path.of("").toAbsolutePath(), Runtime.getRuntime().maxMemory(), jobNamespace);
    }
}
