package dev.dialtap.internal.cdi;

import dev.dialtap.internal.telemetry.otel.ProviderSwitch;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.BeforeBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import java.io.IOException;
import java.util.logging.Logger;

/**
 * Switches off DialTap's OpenTelemetry service provider if it cannot be loaded. A CDI extension runs before any
 * application code, and so before the application's SDK is built.
 */
public class TelemetryExtension implements Extension {
    void switchProvider(@Observes BeforeBeanDiscovery event) {
        try {
            ProviderSwitch.offUnlessLoadable();
        } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
            Logger.getLogger("dev.dialtap")
                    .warning("DialTap could not withdraw its OpenTelemetry service provider, so an SDK that is on for"
                            + " the application may fail to start. Use <feature>mpTelemetry-2.1</feature>. Cause: "
                            + e);
        }
    }
}
