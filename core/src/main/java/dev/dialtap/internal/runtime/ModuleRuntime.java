package dev.dialtap.internal.runtime;

import dev.dialtap.internal.call.CallRegistry;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.store.module.ModuleStore;
import java.util.List;

/** DialTap as one web module runs it, with that module's settings. */
public final class ModuleRuntime {
    private final Settings settings;
    private final CallRegistry calls;
    private final ModuleStore moduleStore;
    private final List<ModuleTask> tasks;

    ModuleRuntime(Settings settings, CallRegistry calls, ModuleStore moduleStore, List<ModuleTask> tasks) {
        this.settings = settings;
        this.calls = calls;
        this.tasks = tasks;
        this.moduleStore = moduleStore;
    }

    public Settings settings() {
        return settings;
    }

    public CallRegistry calls() {
        return calls;
    }

    public ModuleStore store() {
        return moduleStore;
    }

    /** Recovers what a dead server left, and starts the scan for background jobs. */
    public void startScan() {
        tasks.forEach(ModuleTask::prepare);
        tasks.forEach(ModuleTask::start);
        moduleStore.startScan();
    }

    /**
     * Starts the background tasks, and the job scan only if jobs are kept in memory. This is for a runtime without job
     * sources or sinks, which leaves the jobs in Redis to the web modules that have them.
     */
    public void startScanOfMemory() {
        tasks.forEach(ModuleTask::start);
        if (!moduleStore.sharesJobs()) {
            moduleStore.startScan();
        }
    }

    /** Hands every entry that is still open or deferred to the log. */
    public void close() {
        tasks.forEach(ModuleTask::stop);
        // Open calls get a quarter of the shutdown timeout. The rest is for writing the entries.
        calls.close(settings.log().queue().shutdownTimeout().dividedBy(4));
        moduleStore.close();
    }
}
