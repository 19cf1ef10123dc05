package dev.dialtap.internal.runtime;

import java.util.concurrent.Executor;

/** Runs DialTap's background work, each task in the context of the web module that submits it. */
public interface ApplicationThreads extends Executor {
    /**
     * Captures this thread's web module. The executor runs each task on the submitting thread, in that module's
     * context.
     */
    Executor asThisModule();

    /** Like {@link #asThisModule}, for application threads, which must not wait for a module that is starting. */
    default Executor asThisModuleWithoutWaiting() {
        return asThisModule();
    }

    void shutdown();
}
