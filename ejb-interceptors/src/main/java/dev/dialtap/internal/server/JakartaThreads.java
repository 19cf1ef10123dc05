package dev.dialtap.internal.server;

import dev.dialtap.internal.call.ThreadContext;
import dev.dialtap.internal.runtime.ApplicationThreads;
import jakarta.enterprise.concurrent.ContextService;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import java.util.Optional;
import java.util.concurrent.Executor;

/** The server's default {@code ManagedExecutorService}, which DialTap shares with the applications. */
final class JakartaThreads extends ContainerThreads {
    private final ManagedExecutorService executor;
    private final ContextService contexts;

    private JakartaThreads(ManagedExecutorService executor, ContextService contexts) {
        this.executor = executor;
        this.contexts = contexts;
    }

    static Optional<ApplicationThreads> lookUp() {
        return ModuleBeans.lookUp("java:comp/DefaultManagedExecutorService", ManagedExecutorService.class)
                .flatMap(executor -> ModuleBeans.lookUp("java:comp/DefaultContextService", ContextService.class)
                        .map(contexts -> new JakartaThreads(executor, contexts)));
    }

    /**
     * Runs the task outside any call. DialTap's tasks serve all calls, but the executor may propagate the submitter's.
     */
    @Override
    public void execute(Runnable task) {
        executor.execute(() -> ThreadContext.NONE.run(task));
    }

    @Override
    public Executor asThisModule() {
        Executor module = contexts.currentContextExecutor();
        return task -> module.execute(() -> ThreadContext.NONE.run(task));
    }

    @Override
    public void shutdown() {
        // The server owns the executor.
    }
}
