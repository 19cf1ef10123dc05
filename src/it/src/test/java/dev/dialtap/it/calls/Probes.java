package dev.dialtap.it.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.it.probe.ProbeApplication;
import dev.dialtap.it.support.Apps;
import dev.dialtap.it.support.Client;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.OtlpReceiver;
import dev.dialtap.it.support.ServerPlan;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The probe application, and one server for it that several test classes share. Its runtime has an SDK. */
public final class Probes {
    static final OtlpReceiver OTLP = new OtlpReceiver();

    private static Liberty server;

    private Probes() {}

    public static WebArchive war(String name, String... settings) {
        return Apps.war(name, settings).addPackage(ProbeApplication.class.getPackage());
    }

    /** Runs until the tests end. */
    static synchronized Liberty server() {
        try {
            if (server == null) {
                server = ServerPlan.full("probes")
                        .exportingTo(OTLP)
                        .jvm("-Xmx512m")
                        .server()
                        .start();
                assertThat(server.deploy(Apps.ear(
                                "probe", war("probe", "pricing.step.prompt=0.5", "pricing.step.completion=1"))))
                        .contains("CWWKZ0001I");
            }
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Client client() {
        return server().client().under("/probe/api");
    }

    static EntryLog log() {
        return server().log("log/probe.log");
    }
}
