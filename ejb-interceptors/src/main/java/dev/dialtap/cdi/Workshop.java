package dev.dialtap.cdi;

import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.call.ByteSemaphore;
import dev.dialtap.call.CallClock;
import dev.dialtap.call.CallContext;
import dev.dialtap.call.Calls;
import dev.dialtap.call.Entry;
import dev.dialtap.call.Tracer;
import dev.dialtap.capture.Capture;
import dev.dialtap.log.AnalyticsLog;
import dev.dialtap.log.Lanes;
import dev.dialtap.settings.Settings;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meter;
import dev.dialtap.status.Meters;
import dev.dialtap.usage.Accounting;
import dev.dialtap.usage.Stores;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.eclipse.microprofile.context.ManagedExecutor;
import org.eclipse.microprofile.context.ThreadContext;

/** What the web modules of one application share, and how a tap is put together from it. */
final class Workshop {
    private final CallClock clock = CallClock.system();
    private final Meters meters;
    private final Faults faults;
    private final ManagedExecutor executor;
    // Clearing the CDI context, as the executor itself would, leaves a thread local that outlives the application.
    private final ThreadContext applicationOnly = ThreadContext.builder()
            .propagated(ThreadContext.APPLICATION)
            .cleared()
            .unchanged(ThreadContext.ALL_REMAINING)
            .build();
    private final Lanes lanes;
    private final Stores stores;
    private final ByteSemaphore inFlight;

    Workshop(Meters meters, Faults faults) {
        this.meters = meters;
        this.faults = faults;
        executor = ManagedExecutor.builder().build();
        lanes = new Lanes(this::execute, meters, faults, clock.wall());
        stores = new Stores(meters, faults);
        inFlight = new ByteSemaphore(meters.get(Meter.IN_FLIGHT_BODY_BYTES));
    }

    Tap build(Settings settings, Tracer tracer, Map<String, AnalyticsSink> sinks, List<BackgroundJobSource> sources) {
        AnalyticsLog log = lanes.open(settings.log(), sinks);
        Capture capture = new Capture(settings.capture());
        Accounting accounting = new Accounting(
                settings.usage(),
                stores,
                log::append,
                job -> measure(job, tracer),
                inThisModule(),
                () -> sources,
                meters,
                faults,
                clock.wall(),
                capture.maxBodyBytes());
        CallContext context = new CallContext(
                capture,
                accounting,
                tracer,
                inFlight,
                settings.log().bodyBudgetBytes(),
                meters,
                faults,
                clock,
                stores::after);
        return new Tap(settings, new Calls(context), accounting);
    }

    String writerState() {
        return lanes.state();
    }

    String storeState() {
        return stores.state();
    }

    void close(Duration drainLimit) {
        stores.close();
        lanes.close(drainLimit);
        executor.shutdown();
    }

    private void measure(Entry job, Tracer tracer) {
        if (!job.charges().faults().isEmpty()) {
            meters.get(Meter.INVALID_USAGE).add(1);
        }
        tracer.jobEnded(job);
    }

    /** Runs tasks as the calling web module, even those that a timer thread submits. */
    private Executor inThisModule() {
        Executor context = applicationOnly.currentContextExecutor();
        return task -> execute(() -> context.execute(task));
    }

    /** A task that brings its own context gets none from the executor. */
    private void execute(Runnable task) {
        executor.execute(applicationOnly.contextualRunnable(task));
    }
}
