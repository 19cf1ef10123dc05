package dev.dialtap.internal.runtime;

import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.api.LlmApi;
import dev.dialtap.internal.body.BodyFilter;
import dev.dialtap.internal.body.BodyPolicy;
import dev.dialtap.internal.body.ByteSemaphore;
import dev.dialtap.internal.call.CallClock;
import dev.dialtap.internal.call.CallContext;
import dev.dialtap.internal.call.CallRegistry;
import dev.dialtap.internal.capture.CapturePolicy;
import dev.dialtap.internal.catalog.CatalogSource;
import dev.dialtap.internal.export.AnalyticsLog;
import dev.dialtap.internal.export.ExportQueues;
import dev.dialtap.internal.job.JobFetcher;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.pipeline.CallPipeline;
import dev.dialtap.internal.pipeline.StoreRegistry;
import dev.dialtap.internal.pipeline.UsageTracker;
import dev.dialtap.internal.pricing.CatalogWatcher;
import dev.dialtap.internal.pricing.Pricing;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.span.SpanFactory;
import dev.dialtap.internal.util.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What the web modules of one application share, and the wiring of each module's runtime. */
public final class ApplicationRuntime {
    private final CallClock clock = CallClock.system();
    private final Metrics metrics;
    private final FaultReporter faults;
    private final ApplicationThreads threads = ApplicationThreads.ofThisServer();
    private final ExportQueues queues;
    private final StoreRegistry stores;
    private final ByteSemaphore inFlight;

    ApplicationRuntime(Metrics metrics, FaultReporter faults) {
        this.metrics = metrics;
        this.faults = faults;
        queues = new ExportQueues(threads, metrics, faults, clock.wall());
        stores = new StoreRegistry(metrics, faults);
        inFlight = new ByteSemaphore(metrics.get(MetricId.IN_FLIGHT_BODY_BYTES));
    }

    ModuleRuntime build(
            Settings settings, SpanFactory spans, Map<String, AnalyticsSink> sinks, List<BackgroundJobSource> sources) {
        AnalyticsLog log = queues.open(settings.log(), sinks);
        CapturePolicy capture = new CapturePolicy(settings.capture());
        JobFetcher fetcher =
                new JobFetcher(sources, KnownProtocols.ALL.of(LlmApi.OPENAI_RESPONSES), capture.maxBodyBytes(), faults);
        UsageTracker usage =
                new UsageTracker(settings.usage(), stores, inThisModule(), fetcher, metrics, faults, clock.wall());
        List<BodyFilter> bodyFilters = List.of(new BodyPolicy(capture.collectsBodies()));
        CallPipeline pipeline = new CallPipeline(
                bodyFilters, new Pricing(settings.pricing()), spans, usage, log::append, metrics, faults);
        CallContext context = new CallContext(
                capture,
                KnownProtocols.ALL,
                usage,
                pipeline,
                spans,
                inFlight,
                settings.log().bodyBudgetBytes(),
                metrics,
                faults,
                clock,
                stores.scheduler());
        return new ModuleRuntime(
                settings,
                new CallRegistry(context, settings.outbound(), threads.asThisModule()),
                usage,
                watch(settings.pricing().catalog()));
    }

    /** On a timer of its own, since a slow disk must not hold up roll-ups. */
    private @Nullable Scheduler watch(@Nullable CatalogSource catalog) {
        if (catalog == null) {
            return null;
        }
        Scheduler timer = new Scheduler("dialtap-prices", faults);
        Future<?> unused = timer.every(
                CatalogWatcher.INTERVAL, CatalogWatcher.INTERVAL, new CatalogWatcher(catalog, metrics, clock.wall()));
        return timer;
    }

    public String writerState() {
        return queues.state();
    }

    public String storeState() {
        return stores.state();
    }

    void close(Duration drainLimit) {
        stores.close();
        queues.close(drainLimit);
        threads.shutdown();
    }

    /** Runs tasks as the calling web module, even those that a timer thread submits. */
    private Executor inThisModule() {
        Executor context = threads.asThisModule();
        return task -> threads.execute(() -> context.execute(task));
    }
}
