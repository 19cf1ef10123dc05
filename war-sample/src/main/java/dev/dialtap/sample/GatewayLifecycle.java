package dev.dialtap.sample;

import dev.dialtap.sample.gateway.CallExecutor;
import dev.dialtap.sample.http.UpstreamClient;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.List;

/** Reads the settings at the start, so that a bad one stops the deployment, and lets open calls finish at the stop. */
@WebListener
public class GatewayLifecycle implements ServletContextListener {
    @Inject
    private Instance<CallExecutor> executor;

    @Inject
    private Instance<UpstreamClient> httpClient;

    private List<Runnable> stopActions = List.of();

    @Override
    public void contextInitialized(ServletContextEvent event) {
        stopActions = List.of(executor.get()::close, httpClient.get()::close);
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        stopActions.forEach(Runnable::run);
    }
}
