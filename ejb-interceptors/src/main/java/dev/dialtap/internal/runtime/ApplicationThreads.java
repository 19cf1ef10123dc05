package dev.dialtap.internal.runtime;

import java.util.concurrent.Executor;

/** Runs the module's background work, each task as the web module that submits it. */
interface ApplicationThreads extends Executor {
    /** The container's threads, if the server has the feature. An application that only calls models needs none. */
    static ApplicationThreads ofThisServer() {
        return ServerFeature.CONTEXT_PROPAGATION.isPresent() ? new ManagedThreads() : new PlainThreads();
    }

    /** An executor that runs a task on the submitting thread, but as the web module that this thread runs in now. */
    Executor asThisModule();

    /** The same for the application's own threads, which must not wait for a module that is still starting. */
    default Executor asThisModuleWithoutWaiting() {
        return asThisModule();
    }

    void shutdown();
}
