package dev.dialtap.cdi;

import dev.dialtap.call.Calls;
import dev.dialtap.settings.Settings;
import dev.dialtap.usage.Accounting;

/** DialTap as one web module runs it, with that module's settings. */
public final class Tap {
    private final Settings settings;
    private final Calls calls;
    private final Accounting accounting;

    Tap(Settings settings, Calls calls, Accounting accounting) {
        this.settings = settings;
        this.calls = calls;
        this.accounting = accounting;
    }

    public Settings settings() {
        return settings;
    }

    public Calls calls() {
        return calls;
    }

    /** Starts the scan for background jobs. */
    void startScan() {
        accounting.start();
    }

    /** For a tap without job sources or sinks, which leaves jobs in Redis to the web modules that have them. */
    void startScanOfMemory() {
        if (!accounting.sharesJobs()) {
            accounting.start();
        }
    }

    /** Hands every entry that is still open or deferred to the log. */
    void close() {
        // Most of the time allowed is kept for writing.
        calls.close(settings.log().shutdownTimeout().dividedBy(4));
        accounting.close();
    }
}
