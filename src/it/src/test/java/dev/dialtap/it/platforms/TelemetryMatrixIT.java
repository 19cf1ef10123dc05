package dev.dialtap.it.platforms;

import static dev.dialtap.it.support.Checkout.MICROPROFILE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.OtlpReceiver;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.ServerPlan;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every layout with every state of the SDK, on the MicroProfile version that the build chooses. */
class TelemetryMatrixIT {
    @Test
    void withTheApplicationsSdk() throws IOException {
        try (Liberty server = plan("application").server().start()) {
            for (Layout layout : Layout.values()) {
                PlatformsIT.assertApplicationsSdkWorks(server, MICROPROFILE, layout);
            }
        }
    }

    @Test
    void withTheRuntimesSdk() throws IOException {
        try (OtlpReceiver otlp = new OtlpReceiver();
                Liberty server = plan("runtime").exportingTo(otlp).server().start()) {
            for (Layout layout : Layout.values()) {
                assertThat(layout.deploy(server, Map.of())).contains("CWWKZ0001I");
                Tracing tracing = new Tracing(server, layout.application(), otlp);
                JsonNode entry = tracing.assertHeadersAndSpan();
                tracing.assertBeanSpans();
                if (!MICROPROFILE.equals("6.1")) {
                    tracing.assertMetricsAndLogRecord(entry);
                }
            }
            assertThat(server.console()).doesNotContain("DialTap", "NoClassDefFoundError");
        }
    }

    @Test
    void withNoSdkOneLineSaysWhyThereAreNoHeaders() throws IOException {
        try (Liberty server = plan("off").server().start()) {
            for (Layout layout : Layout.values()) {
                int before = server.messages().length();
                layout.deploy(server, Map.of());
                Tracing.assertEntryWithoutHeaders(server, layout.application());

                assertThat(Tracing.notices(server, before))
                        .singleElement()
                        .asString()
                        .contains("no trace headers", "the OpenTelemetry SDK is off");
            }
        }
    }

    /** The class loader and the named module that older versions need must go with the application. */
    @Test
    void redeployingLeaksNoApplication() throws IOException {
        try (OtlpReceiver otlp = new OtlpReceiver();
                Liberty server = plan("redeploy")
                        .exportingTo(otlp)
                        // Soft references and idle connections would hold stopped applications for a while.
                        .jvm("-XX:SoftRefLRUPolicyMSPerMB=0")
                        .xml(
                                "<httpEndpoint id='defaultHttpEndpoint'><httpOptions keepAliveEnabled='false'/></httpEndpoint>")
                        .server()
                        .start()) {
            for (int round = 0; round < 4; round++) {
                Layout.WAR.deploy(server, Map.of());
                new Tracing(server, Layout.WAR.application(), otlp).assertHeadersAndSpan();
                assertThat(server.loadedCopiesOfDialTap()).isPositive();
                server.undeploy(Layout.WAR.application() + ".war");
            }

            Patience.until("the stopped applications are collected")
                    .pollInterval(Duration.ofSeconds(2))
                    .untilAsserted(() -> {
                        // Each of Liberty's threads remembers its last request, and so that request's application.
                        IntStream.range(0, 64)
                                .mapToObj(call -> server.client().postAsync("/health", ""))
                                .toList()
                                .forEach(CompletableFuture::join);
                        // Liberty keeps the first, and Java 17 the last that compared a record.
                        assertThat(server.loadedCopiesOfDialTap()).isLessThanOrEqualTo(2);
                    });
        }
    }

    private static ServerPlan plan(String sdk) {
        return ServerPlan.full("matrix-" + MICROPROFILE + "-" + sdk);
    }
}
