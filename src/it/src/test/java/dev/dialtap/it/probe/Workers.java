package dev.dialtap.it.probe;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.Executor;
import org.eclipse.microprofile.context.ManagedExecutor;
import org.eclipse.microprofile.context.ThreadContext;

/** The probe's own executor, with every context but CDI's, which would keep a stopped probe in memory. */
@ApplicationScoped
public class Workers implements Executor {
    private final ManagedExecutor executor = ManagedExecutor.builder().build();
    private final ThreadContext context =
            ThreadContext.builder().unchanged(ThreadContext.CDI).build();

    @Override
    public void execute(Runnable task) {
        executor.execute(context.contextualRunnable(task));
    }
}
