package dev.dialtap.it.probe;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.Executor;
import org.eclipse.microprofile.context.ManagedExecutor;

/** The probe's own executor, with the contexts that one has by default. */
@ApplicationScoped
public class Workers implements Executor {
    private final ManagedExecutor executor = ManagedExecutor.builder().build();

    @Override
    public void execute(Runnable task) {
        executor.execute(task);
    }
}
