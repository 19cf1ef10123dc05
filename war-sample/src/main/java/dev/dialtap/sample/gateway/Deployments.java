package dev.dialtap.sample.gateway;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.sample.echo.DemoAgent;
import dev.dialtap.sample.echo.Echo;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.Upstream;
import dev.dialtap.sample.http.UpstreamClient;
import dev.dialtap.sample.http.UpstreamResponse;
import dev.dialtap.sample.settings.Deployment;
import dev.dialtap.sample.settings.GatewaySettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every deployment by name. A configured one takes the place of a built-in one of its name. */
public final class Deployments {
    private static final int MAX_JOB_BYTES = 16 << 20;
    private static final Duration JOB_TIMEOUT = Duration.ofSeconds(30);

    private final Map<String, Target> targets = new HashMap<>();

    record Target(String name, Deployment.Type type, Upstream upstream) {}

    public Deployments(GatewaySettings settings, UpstreamClient httpClient, InstantSource clock) {
        add(Echo.NAME, Deployment.Type.MODEL, new Echo(settings.echoDelay(), clock));
        add(DemoAgent.NAME, Deployment.Type.APPLICATION, new DemoAgent(httpClient, settings.echoDelay(), clock));
        for (Deployment deployment : settings.deployments()) {
            add(
                    deployment.name(),
                    deployment.type(),
                    new RemoteUpstream(deployment, httpClient, settings.silenceTimeout()));
        }
    }

    public List<String> names() {
        return targets.keySet().stream().sorted().toList();
    }

    /** Serves as the application's {@link dev.dialtap.api.BackgroundJobSource}. */
    public Optional<InputStream> fetch(BackgroundJob job) throws IOException {
        Target target = targets.get(job.deployment());
        if (target == null) {
            return Optional.empty();
        }
        try (UpstreamResponse answer = target.upstream().fetch(job.responseId(), Upstream.Metadata.PLAIN)) {
            if (answer.status() == 404) {
                return Optional.empty();
            }
            if (answer.status() != 200) {
                throw new IOException("The upstream answered " + answer.status());
            }
            return Optional.of(new ByteArrayInputStream(answer.readAll(JOB_TIMEOUT, MAX_JOB_BYTES)));
        } catch (GatewayException forgotten) {
            return Optional.empty();
        }
    }

    Target get(String name) {
        Target target = targets.get(name);
        if (target == null) {
            throw new GatewayException(404, "model_not_found", "There is no deployment '" + name + "'");
        }
        return target;
    }

    private void add(String name, Deployment.Type type, Upstream upstream) {
        targets.put(name, new Target(name, type, upstream));
    }
}
