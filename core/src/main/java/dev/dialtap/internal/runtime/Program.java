package dev.dialtap.internal.runtime;

import dev.dialtap.internal.call.CallClock;
import dev.dialtap.internal.call.OutboundRegistry;
import dev.dialtap.internal.call.outbound.OutboundHost;
import dev.dialtap.internal.call.outbound.OutboundHosts;
import dev.dialtap.internal.settings.JobNamespace;
import dev.dialtap.internal.settings.SettingSource;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.settings.Site;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.otel.TelemetryHandle;
import dev.dialtap.internal.telemetry.otel.TelemetryLoader;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The runtime of a program without a server: one module, on threads of its own. */
public final class Program implements OutboundHost {
    private final Metrics metrics = new Metrics();
    private final FaultReporter faults = new FaultReporter(metrics, InstantSource.system());
    private final Thread exitHook = new Thread(this::stop, "dialtap-exit");
    private final Optional<TelemetryHandle> telemetry;
    private final ApplicationRuntime application;
    private final ModuleRuntime module;

    private Program(
            String name, Settings settings, @Nullable Object openTelemetry, Function<Host, ModuleRuntime> build) {
        telemetry = Optional.ofNullable(openTelemetry).map(instance -> openTelemetry(instance, metrics, name));
        SpanFactory spans =
                telemetry.map(opened -> opened.spans(settings.tracing())).orElse(SpanFactory.NONE);
        application =
                new ApplicationRuntime(new PlainThreads(), CallClock.system(), metrics, faults, StoreLimits.STANDARD);
        module = build.apply(new Host(application, settings, spans));
    }

    public static Program start(
            String name, SettingSource source, @Nullable Object openTelemetry, Function<Host, ModuleRuntime> build) {
        Settings settings = Settings.read(
                source,
                Path.of("").toAbsolutePath(),
                Runtime.getRuntime().maxMemory(),
                JobNamespace.of(name, name),
                new Site(name, HostName.VALUE.orElse("")));
        Program program = new Program(name, settings, openTelemetry, build);
        program.module.startScan();
        OutboundHosts.add(program);
        if (settings.outbound().enabled()) {
            program.faults.guard("listing client libraries", () -> ClientLibrary.logForProgram(name));
        }
        return program;
    }

    public void stopAtExit() {
        Runtime.getRuntime().addShutdownHook(exitHook);
    }

    /** Synchronized, so that the exit hook waits for a stop that another thread has begun. */
    public synchronized void stop() {
        if (!OutboundHosts.remove(this)) {
            return;
        }
        long began = System.nanoTime();
        module.close();
        application.close(module.settings().log().queue().shutdownTimeout().minusNanos(System.nanoTime() - began));
        telemetry.ifPresent(TelemetryHandle::close);
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            // The JVM is already exiting, so the hook need not be removed.
        }
    }

    @Override
    public OutboundRegistry registry() {
        return module.calls().outbound();
    }

    @Override
    public void report(String activity, Throwable cause) {
        faults.report(activity, cause);
    }

    private static TelemetryHandle openTelemetry(Object instance, Metrics metrics, String name) {
        try {
            Class<?> api = Class.forName(
                    "io.opentelemetry.api.OpenTelemetry",
                    false,
                    instance.getClass().getClassLoader());
            return TelemetryLoader.open(api, api.cast(instance), metrics, name);
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new IllegalArgumentException(
                    "DialTap cannot use a " + instance.getClass().getName() + " as OpenTelemetry", e);
        }
    }
}
