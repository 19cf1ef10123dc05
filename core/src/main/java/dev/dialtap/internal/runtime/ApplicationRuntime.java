package dev.dialtap.internal.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.LlmApi;
import dev.dialtap.internal.billing.CatalogWatcher;
import dev.dialtap.internal.billing.Pricing;
import dev.dialtap.internal.billing.catalog.CatalogSource;
import dev.dialtap.internal.call.CallClock;
import dev.dialtap.internal.call.CallContext;
import dev.dialtap.internal.call.CallRegistry;
import dev.dialtap.internal.log.AnalyticsLog;
import dev.dialtap.internal.log.Logs;
import dev.dialtap.internal.privacy.BodyPrivacy;
import dev.dialtap.internal.privacy.capture.CapturePolicy;
import dev.dialtap.internal.protocol.body.ByteSemaphore;
import dev.dialtap.internal.protocol.body.HeapGuard;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.record.pipeline.CallPipeline;
import dev.dialtap.internal.record.pipeline.EntrySteps;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.job.JobFetcher;
import dev.dialtap.internal.store.module.ModuleStore;
import dev.dialtap.internal.store.module.StoreRegistry;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import dev.dialtap.internal.util.Background;
import dev.dialtap.internal.util.GatedExecutor;
import dev.dialtap.internal.util.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What the web modules of one application share, and the wiring of each module's runtime. */
public final class ApplicationRuntime {
    private static final Duration WRITER_CHECK = Duration.ofSeconds(1);

    private final CallClock clock;
    private final Metrics metrics;
    private final FaultReporter faults;
    private final ApplicationThreads threads;
    private final Logs logs;
    private final StoreRegistry stores;
    private final ByteSemaphore inFlight;

    public ApplicationRuntime(
            ApplicationThreads threads, CallClock clock, Metrics metrics, FaultReporter faults, StoreLimits limits) {
        this.threads = threads;
        this.clock = clock;
        this.metrics = metrics;
        this.faults = faults;
        HeapGuard heap = HeapGuard.ofThisJvm();
        logs = new Logs(threads, heap, new Monitoring(metrics, faults, clock.wall()));
        stores = new StoreRegistry(metrics, faults, limits);
        inFlight = new ByteSemaphore(metrics.get(MetricId.IN_FLIGHT_BODY_BYTES), heap);
    }

    ModuleRuntime build(Host host, Extensions extensions) {
        Settings settings = host.settings();
        Background background = new Background(stores.scheduler(), inThisModule(), faults);
        CapturePolicy capture = new CapturePolicy(settings.capture(), faults);
        Output output = host.output() != null ? host.output() : openLog(settings, capture, extensions, background);
        JobFetcher fetcher = new JobFetcher(
                extensions.jobSources(), KnownProtocols.ALL.of(LlmApi.OPENAI_RESPONSES), capture, faults);
        BodyPrivacy privacy = new BodyPrivacy(capture, host.protocols(), extensions.bodyFilters(), metrics, faults);
        EntrySteps steps =
                new EntrySteps(privacy, new Pricing(settings.pricing()), host.spans(), output::append, metrics, faults);
        ModuleStore store = new ModuleStore(
                settings.usage(),
                stores,
                new ModuleStore.JobServices(fetcher, steps, output::newSlot),
                background,
                metrics,
                clock.wall());
        CallPipeline pipeline = new CallPipeline(steps, store.jobs());
        CallContext context = new CallContext(
                new CallContext.Reading(
                        capture,
                        host.protocols(),
                        inFlight,
                        settings.log().queue().bodyBudgetBytes()),
                new CallContext.Recording(store, pipeline, output::newSlot, host.spans()),
                metrics,
                faults,
                clock,
                stores.scheduler());
        Executor endingOutboundCalls =
                settings.outbound().enabled() ? threads.asThisModuleWithoutWaiting() : Runnable::run;
        return new ModuleRuntime(
                settings,
                new CallRegistry(context, settings.outbound(), endingOutboundCalls),
                store,
                List.of(output.upkeep(pipeline, store), watch(settings.pricing().catalog())));
    }

    private Output openLog(Settings settings, CapturePolicy capture, Extensions extensions, Background background) {
        AnalyticsLog log = logs.open(
                settings.log(),
                requireNonNullElse(settings.usage().jobs().namespace(), ""),
                capture::withHarmlessQuery,
                extensions.sinks());
        extensions.shippers().forEach(shipper -> log.ship(shipper, background));
        Future<?> unused = stores.scheduler().every(WRITER_CHECK, WRITER_CHECK, logs::revive);
        return new LogOutput(log, settings.log().writing().syncInterval(), background, metrics);
    }

    /** Watches the price catalogue on a separate timer, since a slow disk must not delay roll-ups. */
    private ModuleTask watch(@Nullable CatalogSource catalog) {
        if (catalog == null) {
            return () -> {};
        }
        Scheduler timer = new Scheduler("dialtap-prices", faults);
        Future<?> unused = timer.every(
                CatalogWatcher.INTERVAL, CatalogWatcher.INTERVAL, new CatalogWatcher(catalog, metrics, clock.wall()));
        return timer::close;
    }

    public String writerState() {
        return logs.state();
    }

    public String storeState() {
        return stores.state();
    }

    public void close(Duration drainLimit) {
        stores.close();
        logs.close(drainLimit);
        threads.shutdown();
    }

    /** Runs tasks as the calling web module, even those that a timer thread submits. */
    private Executor inThisModule() {
        Executor context = threads.asThisModule();
        return new GatedExecutor(task -> threads.execute(() -> context.execute(task)));
    }
}
