package dev.dialtap.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.DialTap;
import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.internal.call.CallClock;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.pipeline.CallPipeline;
import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.runtime.ApplicationRuntime;
import dev.dialtap.internal.runtime.Host;
import dev.dialtap.internal.runtime.ModuleTask;
import dev.dialtap.internal.runtime.Output;
import dev.dialtap.internal.runtime.PlainThreads;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.module.ModuleStore;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The servers of one test. They share a clock that only the test moves, and are stopped after it. */
public final class TestServers implements AfterEachCallback {
    public static final Duration RECORD_TTL = Duration.ofHours(1);
    public static final Duration CHILD_WAIT = Duration.ofSeconds(5);
    public static final Duration JOB_TTL = Duration.ofDays(1);
    public static final Duration SCAN_INTERVAL = Duration.ofMillis(20);
    public static final int MAX_BODY_BYTES = 200;
    private static final Settings BASE = TestSettings.properties(
                    "analytics.maxBodyBytes=" + MAX_BODY_BYTES,
                    "analytics.priceCatalog=off",
                    "pricing.model.prompt=0.1",
                    "pricing.model.completion=0.2")
            .read();

    private final AtomicReference<Instant> now = new AtomicReference<>(TestRecords.ARRIVAL);
    private final List<Server> servers = new ArrayList<>();
    private StoreLimits limits = StoreLimits.STANDARD;
    private Duration timeout = Duration.ofSeconds(20);
    private String namespace = "shop";
    private final AtomicInteger readingsUntilFault = new AtomicInteger();
    private int expectedFaults;

    public TestServers limitedTo(StoreLimits changed) {
        limits = changed;
        return this;
    }

    public TestServers timingOutAfter(Duration changed) {
        timeout = changed;
        return this;
    }

    /** Servers that start from now on keep their jobs in this namespace, or with null in none. */
    public TestServers inNamespace(String changed) {
        namespace = changed;
        return this;
    }

    /** Makes one reading of the clock throw, counted from now, as a stand-in for any bug at that place. */
    public void failClockAt(int reading) {
        readingsUntilFault.set(reading);
        expectedFaults++;
    }

    /** A server on this Redis, or with null on a store in memory, once that store answers. */
    public Server server(String redisUri) {
        return starting(redisUri, false).connected();
    }

    /** A server that may not have reached its store yet. */
    public Server starting(String redisUri, boolean cluster) {
        Metrics metrics = new Metrics();
        ApplicationRuntime application = new ApplicationRuntime(
                new PlainThreads(),
                new CallClock(this::readClock, System::nanoTime),
                metrics,
                new FaultReporter(metrics, now::get),
                limits);
        return new Server(redisUri, cluster, metrics, application);
    }

    /** Another web module in the same application, whose metrics it shares. */
    public Server beside(Server other) {
        return new Server(other.redisUri, other.cluster, other.metrics, other.application);
    }

    public void letPass(Duration time) {
        now.updateAndGet(before -> before.plus(time));
    }

    /** Every entry that any server has written. */
    public List<CallRecord> entries() {
        return servers.stream().flatMap(server -> server.entries.stream()).toList();
    }

    /** The entry of that call, once it is written. */
    public CallRecord entryOf(CallRecord call) {
        Eventually.until(() -> !entriesOf(call).isEmpty());
        assertThat(entriesOf(call)).hasSize(1);
        return entriesOf(call).get(0);
    }

    public List<CallRecord> entriesOf(CallRecord call) {
        return entries().stream()
                .filter(entry -> entry.trace().equals(call.trace()))
                .toList();
    }

    /** Stops all servers. An entry that is missing afterwards will never be written. */
    public void stop() {
        servers.forEach(server -> server.moduleStore.close());
        servers.forEach(Server::stop);
    }

    /** Every test also shows that nothing threw, and that the meters account for every call. */
    @Override
    public void afterEach(ExtensionContext context) {
        stop();
        assertThat(sum(MetricId.FAULTS)).as("faults").isEqualTo(expectedFaults);
        assertThat(sum(MetricId.DEFERRED)).as("deferred entries").isZero();
        assertThat(entries().size() + sum(MetricId.JOBS_STORED) - sum(MetricId.JOBS_CLAIMED))
                .as("calls accounted for")
                .isEqualTo(servers.stream()
                        .mapToLong(server -> server.finished.get())
                        .sum());
    }

    private Instant readClock() {
        if (readingsUntilFault.decrementAndGet() == 0) {
            throw new IllegalStateException();
        }
        return now.get();
    }

    private long sum(MetricId meter) {
        return servers.stream()
                .map(server -> server.metrics)
                .distinct()
                .mapToLong(metrics -> metrics.get(meter).value())
                .sum();
    }

    /** One web module on one server. */
    public final class Server {
        public final Queue<CallRecord> entries = new ConcurrentLinkedQueue<>();
        public final Queue<CallRecord> endedJobs = new ConcurrentLinkedQueue<>();
        public final ModuleStore moduleStore;
        public final ApplicationRuntime application;
        private CallPipeline pipeline;

        private final String redisUri;
        private final boolean cluster;
        private final Metrics metrics;
        private final List<BackgroundJobSource> sources = new CopyOnWriteArrayList<>();
        private final AtomicLong finished = new AtomicLong();

        private Server(String redisUri, boolean cluster, Metrics metrics, ApplicationRuntime application) {
            this.redisUri = redisUri;
            this.cluster = cluster;
            this.metrics = metrics;
            this.application = application;
            UsageSettings usage = new UsageSettings(
                    new UsageSettings.Store(redisUri, cluster, timeout),
                    RECORD_TTL,
                    CHILD_WAIT,
                    new UsageSettings.Jobs(JOB_TTL, SCAN_INTERVAL, namespace));
            Settings settings =
                    new Settings(BASE.log(), BASE.capture(), BASE.tracing(), BASE.pricing(), usage, Map.of());
            SpanFactory spans = new SpanFactory() {
                @Override
                public void jobEnded(CallRecord job) {
                    endedJobs.add(job);
                }
            };
            Output output = new Output() {
                @Override
                public void append(CallRecord entry, JournalSlot slot) {
                    entries.add(entry);
                }

                @Override
                public ModuleTask upkeep(CallPipeline built, ModuleStore store) {
                    pipeline = built;
                    return () -> {};
                }
            };
            moduleStore = DialTap.builder()
                    .jobSource(job -> ask(0, job))
                    .jobSource(job -> ask(1, job))
                    .buildIn(new Host(application, settings, spans, KnownProtocols.ALL, output))
                    .store();
            servers.add(this);
        }

        public Server connected() {
            Eventually.until(() -> !application.storeState().equals("down"));
            return this;
        }

        public CallNode open() {
            return moduleStore.newNode();
        }

        /** A call that has joined with this key. */
        public CallNode child(String key) {
            CallNode child = open();
            assertThat(child.join(key)).isPresent();
            return child;
        }

        public CallRecord finish(CallNode node, CallRecord result) {
            finished.incrementAndGet();
            pipeline.complete(result, List.of(), CallSpan.NONE, node, JournalSlot.NONE);
            return result;
        }

        /** A whole call outside any tree. */
        public CallRecord call(CallRecord result) {
            return finish(open(), result);
        }

        /** Returns once the store has the job that this call starts. */
        public CallRecord startJob(CallRecord result) {
            long before = count(MetricId.JOBS_STORED);
            call(result);
            Eventually.until(() -> count(MetricId.JOBS_STORED) > before);
            return result;
        }

        public void scan(BackgroundJobSource... asked) {
            sources.addAll(List.of(asked));
            assertThat(sources).hasSizeLessThanOrEqualTo(2);
            moduleStore.startScan();
        }

        /** The builder takes its two sources before a test gives them to {@link #scan}. */
        private Optional<InputStream> ask(int source, BackgroundJob job) throws IOException {
            return source < sources.size() ? sources.get(source).fetch(job) : Optional.empty();
        }

        public long count(MetricId meter) {
            return metrics.get(meter).value();
        }

        public void stop() {
            moduleStore.close();
            application.close(Duration.ZERO);
        }
    }
}
