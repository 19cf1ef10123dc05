package dev.dialtap.internal.runtime;

import dev.dialtap.internal.journal.Journal;
import dev.dialtap.internal.pipeline.Recovery;
import dev.dialtap.internal.util.Background;
import dev.dialtap.internal.util.BackgroundTask;
import java.time.Duration;

/** Recovers abandoned journals at a web module's start and while it runs, since a server beside it may die too. */
final class JournalUpkeep implements ModuleTask {
    private static final Duration RECOVERY_INTERVAL = Duration.ofSeconds(5);

    private final BackgroundTask recovery;
    private final BackgroundTask sync;

    /** Retention begins in {@code afterRecovery}, since it could rewrite the lines that recovery looks for. */
    JournalUpkeep(
            Journal journal, Recovery recovery, Duration syncInterval, Background background, Runnable afterRecovery) {
        this.recovery = background.task("recovering the journal", () -> {
            recovery.run();
            afterRecovery.run();
        });
        sync = background.task("syncing the journal", journal::sync);
        if (!syncInterval.isZero()) {
            sync.start(syncInterval, syncInterval);
        }
    }

    /** A dead server's jobs must be back before a request asks for one. */
    @Override
    public void prepare() {
        recovery.runNow();
    }

    @Override
    public void start() {
        recovery.start(RECOVERY_INTERVAL, RECOVERY_INTERVAL);
    }

    @Override
    public void stop() {
        recovery.stopAndAwait(RECOVERY_INTERVAL);
        sync.stop();
    }
}
