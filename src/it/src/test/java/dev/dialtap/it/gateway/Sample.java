package dev.dialtap.it.gateway;

import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.ServerPlan;
import dev.dialtap.it.support.Upstream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** One server with the packaged sample, which several test classes share. It runs until the tests end. */
final class Sample {
    static final Upstream UPSTREAM = new Upstream();
    static final int MOST_REQUEST_BYTES = 1 << 20;

    private static Liberty server;

    private Sample() {}

    static synchronized Liberty server() {
        try {
            if (server == null) {
                server = UPSTREAM.serving(ServerPlan.sample("gateway"), "model")
                        .property("gateway.deployments.model.apiKey", "upstream-key")
                        .property("gateway.deployments.nowhere.endpoint", "http://localhost:" + Liberty.freePort())
                        .property("gateway.keys.other.key", "other-key")
                        .property("gateway.maxRequestBytes", MOST_REQUEST_BYTES)
                        .property("gateway.silenceTimeoutMs", 4000)
                        .server()
                        .start();
            }
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
