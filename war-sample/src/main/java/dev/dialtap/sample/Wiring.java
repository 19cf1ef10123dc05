package dev.dialtap.sample;

import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.sample.auth.Doorkeeper;
import dev.dialtap.sample.gateway.Deployments;
import dev.dialtap.sample.gateway.Gateway;
import dev.dialtap.sample.gateway.Workers;
import dev.dialtap.sample.http.Connections;
import dev.dialtap.sample.inspector.RecentEntries;
import dev.dialtap.sample.settings.GatewaySettings;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import java.util.logging.Logger;
import org.eclipse.microprofile.config.ConfigProvider;

/** Makes the gateway's parts, which are plain classes so that they can be tested without a container. */
@Dependent
class Wiring {
    @Produces
    @Singleton
    GatewaySettings settings() {
        return GatewaySettings.read(ConfigProvider.getConfig(), Logger.getLogger("dev.dialtap.sample")::warning);
    }

    @Produces
    @Singleton
    Connections connections(GatewaySettings settings) {
        return new Connections(settings.connectTimeout());
    }

    @Produces
    @Singleton
    Workers workers(GatewaySettings settings) {
        return new Workers(settings.maxOpenCalls());
    }

    @Produces
    @Singleton
    Doorkeeper doorkeeper(GatewaySettings settings, Connections connections) {
        return new Doorkeeper(settings, connections, InstantSource.system());
    }

    @Produces
    @Singleton
    Deployments deployments(GatewaySettings settings, Connections connections) {
        return new Deployments(settings, connections, InstantSource.system());
    }

    @Produces
    @Singleton
    Gateway gateway(GatewaySettings settings, Doorkeeper doorkeeper, Deployments deployments) {
        return new Gateway(settings, doorkeeper, deployments);
    }

    @Produces
    @Singleton
    RecentEntries recentEntries(GatewaySettings settings) {
        return new RecentEntries(
                settings.inspectorEntries(),
                Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16),
                InstantSource.system());
    }

    @Produces
    @ApplicationScoped
    BackgroundJobSource jobs(Deployments deployments) {
        return deployments::fetch;
    }
}
