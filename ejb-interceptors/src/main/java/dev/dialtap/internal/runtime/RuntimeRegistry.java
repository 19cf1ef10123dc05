package dev.dialtap.internal.runtime;

import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.CallRegistry;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.settings.JobNamespace;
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

/** The application's taps, one for each web module that has DialTap on, from the first start to the last stop. */
@ApplicationScoped
public class RuntimeRegistry {
    private final Metrics meters = new Metrics();
    private final FaultReporter faults = new FaultReporter(meters, InstantSource.system());
    private final ConcurrentMap<MethodOf, BoundMethod> boundMethods = new ConcurrentHashMap<>();
    private final List<Started> started = new CopyOnWriteArrayList<>();
    private volatile @Nullable ApplicationRuntime workshop;
    private volatile @Nullable ModuleRuntime early;
    private boolean stopped;

    @Inject
    private Instance<OptionalFeature> exporters;

    private record MethodOf(Class<?> target, Method method) {}

    private record Started(ClassLoader module, ModuleRuntime tap) {}

    /** Starts the tap of the web module that this thread runs in. */
    public synchronized ModuleRuntime start(ModuleBeans beans) {
        Settings settings = readSettings(JobNamespace.of(ModuleBeans.applicationName(), ModuleBeans.moduleName()));
        SpanFactory tracer = SpanFactory.NONE;
        for (OptionalFeature exporter : exporters) {
            tracer = exporter.start(meters, settings.tracing()).orElse(tracer);
        }
        ModuleRuntime tap = workshop().build(settings, tracer, beans.sinks(), beans.jobSources());
        started.add(new Started(Thread.currentThread().getContextClassLoader(), tap));
        beans.startup().whenStarted(tap::startScan);
        return tap;
    }

    /** The last web module to stop drains the log, while the application's sinks are still alive. */
    public void stop(ModuleRuntime tap) {
        long began = System.nanoTime();
        tap.close();
        synchronized (this) {
            started.removeIf(entry -> entry.tap() == tap);
            if (started.isEmpty()) {
                close(tap.settings().log().shutdownTimeout().minusNanos(System.nanoTime() - began));
            }
        }
    }

    @PreDestroy
    synchronized void stopAll() {
        started.forEach(entry -> stop(entry.tap()));
        close(ofThisModule().map(tap -> tap.settings().log().shutdownTimeout()).orElse(Duration.ZERO));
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
            Call call = calls.openNested(bound.arrival(), bound.spanName(), parent);
            call.bind(bound.binding().api(), bound.binding().deployment());
            return call;
        } catch (RuntimeException e) {
            faults.report("opening a call for " + bound.spanName(), e);
            return null;
        }
    }

    /** The tap of this thread's web module or, for an EJB module, that of the first web module. */
    public Optional<ModuleRuntime> ofThisModule() {
        ClassLoader module = Thread.currentThread().getContextClassLoader();
        return started.stream()
                .filter(entry -> entry.module() == module)
                .findFirst()
                .or(() -> started.stream().findFirst())
                .map(Started::tap)
                .or(() -> Optional.ofNullable(early));
    }

    public FaultReporter faults() {
        return faults;
    }

    public Metrics meters() {
        return meters;
    }

    public Optional<ApplicationRuntime> workshopIfStarted() {
        return Optional.ofNullable(workshop);
    }

    /**
     * Serves beans that are called before any web module has started. It has no spans: touching OpenTelemetry now would
     * set it up without the web module's settings.
     */
    private synchronized ModuleRuntime startEarly() {
        ModuleRuntime tap = early;
        if (tap == null) {
            tap = workshop().build(readSettings(null), SpanFactory.NONE, Map.of(), List.of());
            tap.startScanOfMemory();
            early = tap;
        }
        return tap;
    }

    private ApplicationRuntime workshop() {
        if (stopped) {
            throw new IllegalStateException("The application has stopped");
        }
        ApplicationRuntime shared = workshop;
        if (shared == null) {
            ServerFeature.logAbsentOptions();
            shared = new ApplicationRuntime(meters, faults);
            workshop = shared;
        }
        return shared;
    }

    private void close(Duration drainLimit) {
        if (!stopped) {
            stopped = true;
            Optional.ofNullable(early).ifPresent(ModuleRuntime::close);
            workshopIfStarted().ifPresent(shared -> shared.close(drainLimit));
        }
    }

    private static Settings readSettings(@Nullable String jobNamespace) {
        Config config = ConfigProvider.getConfig();
        // Liberty runs a server in its output folder.
        return Settings.read(
                config, Path.of("").toAbsolutePath(), Runtime.getRuntime().maxMemory(), jobNamespace);
    }
}
