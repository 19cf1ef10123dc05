package dev.dialtap.cdi;

import dev.dialtap.call.Tracer;
import dev.dialtap.settings.TracingSettings;
import dev.dialtap.status.Meters;
import dev.dialtap.tracing.Telemetry;
import io.opentelemetry.api.OpenTelemetry;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ties DialTap to MicroProfile Telemetry. */
@ApplicationScoped
class TelemetryExporter implements Exporter {
    @Inject
    private OpenTelemetry openTelemetry;

    private @Nullable Telemetry telemetry;

    @Override
    public synchronized Optional<Tracer> start(Meters meters, TracingSettings settings) {
        if (telemetry == null) {
            telemetry = new Telemetry(openTelemetry, meters, ModuleBeans.applicationName());
        }
        return Optional.of(telemetry.tracer(settings));
    }

    @PreDestroy
    synchronized void stop() {
        if (telemetry != null) {
            telemetry.close();
        }
    }
}
