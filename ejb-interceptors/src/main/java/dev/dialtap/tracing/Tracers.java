package dev.dialtap.tracing;

import dev.dialtap.call.Tracer;
import dev.dialtap.settings.TracingSettings;

/** {@link Telemetry} as seen by code that may have no OpenTelemetry class to link against. */
public interface Tracers extends AutoCloseable {
    Tracer tracer(TracingSettings settings);

    boolean isSdkOn();

    /** False on mpTelemetry-1.1, which exports only spans. */
    boolean hasMetricsAndLogs();

    @Override
    void close();
}
