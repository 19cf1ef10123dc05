package dev.dialtap.internal.server;

import dev.dialtap.internal.liberty.LibertyServer;
import dev.dialtap.internal.util.ModuleLoaders;
import dev.dialtap.internal.util.ServerClasses;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;

/** The server features that the module uses, each detected by a marker class. */
public enum ServerFeature {
    SERVLET("servlet-6.0", "Jakarta Servlet", "jakarta.servlet.Filter"),
    REST("restfulWS-3.1", "Jakarta REST", "jakarta.ws.rs.Path"),
    CONFIG("mpConfig-3.1", "MicroProfile Config", "org.eclipse.microprofile.config.Config"),
    CDI("cdi-4.0", "CDI", "jakarta.enterprise.inject.spi.BeanManager"),
    CONTEXT_PROPAGATION(
            "mpContextPropagation-1.3",
            "MicroProfile Context Propagation",
            "org.eclipse.microprofile.context.ManagedExecutor"),
    CONCURRENCY("concurrent-3.0", "Jakarta Concurrency", "jakarta.enterprise.concurrent.ManagedExecutorService"),
    TELEMETRY("mpTelemetry-2.1", "MicroProfile Telemetry", "io.opentelemetry.api.OpenTelemetry"),
    JWT("mpJwt-2.1", "MicroProfile JWT", "org.eclipse.microprofile.jwt.JsonWebToken"),
    METRICS("mpMetrics-5.1", "MicroProfile Metrics", "org.eclipse.microprofile.metrics.MetricRegistry"),
    HEALTH("mpHealth-4.0", "MicroProfile Health", "org.eclipse.microprofile.health.HealthCheck");

    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    private static final List<ServerFeature> REQUIRED = List.of(SERVLET, REST, CONFIG, CDI);

    private final String label;
    private final String markerClass;
    private final boolean present;

    ServerFeature(String libertyName, String specification, String markerClass) {
        label = LibertyServer.isRunning() ? "<feature>" + libertyName + "</feature>" : specification;
        this.markerClass = markerClass;
        present = ModuleLoaders.find(markerClass, ServerFeature.class.getClassLoader())
                .isPresent();
    }

    public boolean isPresent() {
        return present;
    }

    /** The feature's name on this kind of server, for messages. */
    String label() {
        return label;
    }

    /** The message that names each required feature that the server lacks, if it lacks any. */
    public static Optional<String> problem() {
        List<String> missing = REQUIRED.stream()
                .filter(feature -> !feature.present)
                .map(ServerFeature::label)
                .toList();
        if (missing.isEmpty()) {
            return Optional.empty();
        }
        String remedy = LibertyServer.isRunning()
                ? "add to <featureManager> in server.xml: " + String.join(" ", missing)
                : "it needs " + String.join(", ", missing);
        return Optional.of("DialTap cannot log served calls on this server. For those, " + remedy);
    }

    /** Logs what each missing optional feature disables. TelemetryFeature logs its own, more detailed state. */
    static void logLimits() {
        JWT.logIfAbsent("reads no token's claims from the container, only the caller's name");
        METRICS.logIfAbsent("shows nothing on /metrics");
        HEALTH.logIfAbsent("has no readiness check");
        if (!LibertyServer.isRunning()) {
            LOG.info("DialTap is not on Liberty, so calls from a WebSocket lack the handshake's user, a request may get"
                    + " a second server span for its attributes, and keys in the URLs of the server's own spans are not"
                    + " masked");
        }
    }

    /**
     * Logs what is lost if the feature is missing. Only on Liberty can the server's API be told from a bundled copy.
     */
    private void logIfAbsent(String loss) {
        if (LibertyServer.isRunning() ? !ServerClasses.provides(markerClass) : !present) {
            LOG.info("DialTap " + loss + ", because the server lacks " + label);
        }
    }
}
