package dev.dialtap.internal.runtime;

import dev.dialtap.internal.body.ByteSemaphore;
import dev.dialtap.internal.call.CallClock;
import dev.dialtap.internal.call.CallContext;
import dev.dialtap.internal.call.CallRegistry;
import dev.dialtap.internal.capture.CapturePolicy;
import dev.dialtap.internal.export.AnalyticsLog;
import dev.dialtap.internal.export.ExportQueues;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.pipeline.StoreRegistry;
import dev.dialtap.internal.pipeline.UsageTracker;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.span.SpanFactory;
import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.api.BackgroundJobSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.eclipse.microprofile.context.ManagedExecutor;
import org.eclipse.microprofile.context.ThreadContext;

/** What the web modules of one application share, and how a tap is put together from it. */
public final class ApplicationRuntime {
    private final CallClock clock = CallClock.system();
    private final Metrics meters;
    private final FaultReporter faults;
    private final ManagedExecutor executor;
    // Clearing the CDI context, as the executor itself would, leaves a thread local that outlives the application.
    private final ThreadContext applicationOnly = ThreadContext.builder()
            .propagated(ThreadContext.APPLICATION)
            .cleared()
            .unchanged(ThreadContext.ALL_REMAINING)
            .build();
    private final ExportQueues lanes;
    private final StoreRegistry stores;
    private final ByteSemaphore inFlight;

    ApplicationRuntime(Metrics meters, FaultReporter faults) {
        this.meters = meters;
        this.faults = faults;
        executor = ManagedExecutor.builder().build();
        lanes = new ExportQueues(this::execute, meters, faults, clock.wall());
        stores = new StoreRegistry(meters, faults);
        inFlight = new ByteSemaphore(meters.get(MetricId.IN_FLIGHT_BODY_BYTES));
    }

    ModuleRuntime build(Settings settings, SpanFactory tracer, Map<String, AnalyticsSink> sinks, List<BackgroundJobSource> sources) {
        AnalyticsLog log = lanes.open(settings.log(), sinks);
        CapturePolicy capture = new CapturePolicy(settings.capture());
        UsageTracker accounting = new UsageTracker(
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
        return new ModuleRuntime(settings, new CallRegistry(context), accounting);
    }

    public String writerState() {
        return lanes.state();
    }

    public String storeState() {
        return stores.state();
    }

    void close(Duration drainLimit) {
        stores.close();
        lanes.close(drainLimit);
        executor.shutdown();
    }

    private void measure(CallRecord job, SpanFactory tracer) {
        if (!job.charges().faults().isEmpty()) {
            meters.get(MetricId.INVALID_USAGE).add(1);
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
