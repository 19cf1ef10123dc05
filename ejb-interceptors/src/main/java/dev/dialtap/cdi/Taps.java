package dev.dialtap.cdi;

import dev.dialtap.call.Call;
import dev.dialtap.call.Calls;
import dev.dialtap.call.Tracer;
import dev.dialtap.settings.JobNamespace;
import dev.dialtap.settings.Settings;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meters;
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
public class Taps {
    private final Meters meters = new Meters();
    private final Faults faults = new Faults(meters, InstantSource.system());
    private final ConcurrentMap<MethodOf, BoundMethod> boundMethods = new ConcurrentHashMap<>();
    private final List<Started> started = new CopyOnWriteArrayList<>();
    private volatile @Nullable Workshop workshop;
    private volatile @Nullable Tap early;
    private boolean stopped;

    @Inject
    private Instance<Exporter> exporters;

    private record MethodOf(Class<?> target, Method method) {}

    private record Started(ClassLoader module, Tap tap) {}

    /** Starts the tap of the web module that this thread runs in. */
    public synchronized Tap start(ModuleBeans beans) {
        Settings settings = readSettings(JobNamespace.of(ModuleBeans.applicationName(), ModuleBeans.moduleName()));
        Tracer tracer = Tracer.NONE;
        for (Exporter exporter : exporters) {
            tracer = exporter.start(meters, settings.tracing()).orElse(tracer);
        }
        Tap tap = workshop().build(settings, tracer, beans.sinks(), beans.jobSources());
        started.add(new Started(Thread.currentThread().getContextClassLoader(), tap));
        beans.startup().whenStarted(tap::startScan);
        return tap;
    }

    /** The last web module to stop drains the log, while the application's sinks are still alive. */
    public void stop(Tap tap) {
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

    BoundMethod boundMethod(Class<?> target, Method method) {
        return boundMethods.computeIfAbsent(new MethodOf(target, method), key -> BoundMethod.of(target, method));
    }

    /** Null if the call could not be opened, which is reported; the method then runs untapped. */
    @Nullable
    Call openInvocation(BoundMethod bound, @Nullable Call parent) {
        try {
            Calls calls = parent != null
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
    Optional<Tap> ofThisModule() {
        ClassLoader module = Thread.currentThread().getContextClassLoader();
        return started.stream()
                .filter(entry -> entry.module() == module)
                .findFirst()
                .or(() -> started.stream().findFirst())
                .map(Started::tap)
                .or(() -> Optional.ofNullable(early));
    }

    Faults faults() {
        return faults;
    }

    Meters meters() {
        return meters;
    }

    Optional<Workshop> workshopIfStarted() {
        return Optional.ofNullable(workshop);
    }

    /**
     * Serves beans that are called before any web module has started. It has no spans: touching OpenTelemetry now would
     * set it up without the web module's settings.
     */
    private synchronized Tap startEarly() {
        Tap tap = early;
        if (tap == null) {
            tap = workshop().build(readSettings(null), Tracer.NONE, Map.of(), List.of());
            tap.startScanOfMemory();
            early = tap;
        }
        return tap;
    }

    private Workshop workshop() {
        if (stopped) {
            throw new IllegalStateException("The application has stopped");
        }
        Workshop shared = workshop;
        if (shared == null) {
            ServerFeature.logAbsentOptions();
            shared = new Workshop(meters, faults);
            workshop = shared;
        }
        return shared;
    }

    private void close(Duration drainLimit) {
        if (!stopped) {
            stopped = true;
            Optional.ofNullable(early).ifPresent(Tap::close);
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
