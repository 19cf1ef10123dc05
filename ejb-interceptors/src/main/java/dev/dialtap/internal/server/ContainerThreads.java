package dev.dialtap.internal.server;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.runtime.ApplicationThreads;
import dev.dialtap.internal.runtime.PlainThreads;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;

/** The container's threads, through MicroProfile Context Propagation or Jakarta Concurrency. */
abstract class ContainerThreads implements ApplicationThreads {
    /** Must run on one of the application's threads, since Jakarta Concurrency is looked up in its {@code java:comp}. */
    static ApplicationThreads bestOfThisServer() {
        if (ServerFeature.CONTEXT_PROPAGATION.isPresent()) {
            return new MicroProfileThreads();
        }
        Optional<ApplicationThreads> jakarta =
                ServerFeature.CONCURRENCY.isPresent() ? JakartaThreads.lookUp() : Optional.empty();
        if (jakarta.isEmpty()) {
            Logger.getLogger("dev.dialtap")
                    .info(
                            "DialTap runs sinks, shippers and job sources on threads of its own, without java:comp, because it"
                                    + " found no managed executor. For one, the server needs "
                                    + ServerFeature.CONCURRENCY.label());
        }
        return jakarta.orElseGet(PlainThreads::new);
    }

    /**
     * An executor that runs tasks in this module's context, and is safe to use while the module starts. Liberty applies
     * a module's context only after the start: asking earlier fails the start on the starting thread, and blocks any
     * other thread, which the start may be waiting for. So tasks get only the module's class loader until a probe task
     * has run with the whole context.
     */
    @Override
    public Executor asThisModuleWithoutWaiting() {
        Executor wholeContext = asThisModule();
        AtomicReference<Executor> best = new AtomicReference<>(PlainThreads.withThisClassLoader());
        execute(() -> best.set(wholeContext));
        return task -> requireNonNull(best.get()).execute(task);
    }
}
