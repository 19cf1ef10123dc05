package dev.dialtap.internal.cdi;

import dev.dialtap.internal.runtime.ServerFeature;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;

/**
 * Stops the start of an application whose server lacks a feature that DialTap needs, which would otherwise serve calls
 * without entries. It is also the enterprise bean that an EJB module must have.
 */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class AnalyticsLifecycle {
    @PostConstruct
    void checkServer() {
        ServerFeature.problemAtStartup().ifPresent(problem -> {
            throw new IllegalStateException(problem);
        });
    }
}
