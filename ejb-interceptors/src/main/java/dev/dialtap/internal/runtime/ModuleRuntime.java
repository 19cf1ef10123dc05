package dev.dialtap.internal.runtime;

import dev.dialtap.internal.call.CallRegistry;
import dev.dialtap.internal.pipeline.UsageTracker;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.util.Scheduler;
import org.jspecify.annotations.Nullable;

/** DialTap as one web module runs it, with that module's settings. */
public final class ModuleRuntime {
    private final Settings settings;
    private final CallRegistry calls;
    private final UsageTracker usageTracker;
    private final @Nullable Scheduler catalogTimer;

    public ModuleRuntime(
            Settings settings, CallRegistry calls, UsageTracker usageTracker, @Nullable Scheduler catalogTimer) {
        this.catalogTimer = catalogTimer;
        this.settings = settings;
        this.calls = calls;
        this.usageTracker = usageTracker;
    }

    public Settings settings() {
        return settings;
    }

    public CallRegistry calls() {
        return calls;
    }

    /** Starts the scan for background jobs. */
    void startScan() {
        usageTracker.startScan();
    }

    /** For a runtime without job sources or sinks, which leaves jobs in Redis to the web modules that have them. */
    void startScanOfMemory() {
        if (!usageTracker.sharesJobs()) {
            usageTracker.startScan();
        }
    }

    /** Hands every entry that is still open or deferred to the log. */
    void close() {
        // Most of the time allowed is kept for writing.
        calls.close(settings.log().shutdownTimeout().dividedBy(4));
        usageTracker.close();
        if (catalogTimer != null) {
            catalogTimer.close();
        }
    }
}
