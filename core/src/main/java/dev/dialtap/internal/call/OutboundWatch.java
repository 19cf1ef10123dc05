package dev.dialtap.internal.call;

import dev.dialtap.internal.util.Scheduler;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Ends outbound calls that have gone idle, or whose client failed without telling the adapter. One timer checks all
 * open calls, and runs only while there are any. A timer per call would wake the timer thread on every call.
 */
final class OutboundWatch {
    private static final Duration INTERVAL = Duration.ofMillis(250);

    private final Scheduler scheduler;
    private final Duration idleLimit;
    private final Set<OutboundHandle> open = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean checkIsDue = new AtomicBoolean();

    OutboundWatch(Scheduler scheduler, Duration idleLimit) {
        this.scheduler = scheduler;
        this.idleLimit = idleLimit;
    }

    void add(OutboundHandle call) {
        open.add(call);
        scheduleCheck();
    }

    void remove(OutboundHandle call) {
        open.remove(call);
    }

    private void scheduleCheck() {
        if (!open.isEmpty() && !checkIsDue.getAndSet(true)) {
            scheduler.after(INTERVAL, this::check);
        }
    }

    private void check() {
        checkIsDue.set(false);
        // A stopping module finishes its calls directly, so their handles never remove themselves.
        open.removeIf(OutboundHandle::hasEnded);
        scheduleCheck();
        open.forEach(call -> call.endIfAbandoned(idleLimit));
    }
}
