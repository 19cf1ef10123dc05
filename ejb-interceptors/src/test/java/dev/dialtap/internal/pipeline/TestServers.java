package dev.dialtap.internal.pipeline;

import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.settings.Price;
import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.StoreLimits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.BackgroundJobSource;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The servers of one test. They share a clock that only the test moves, and are stopped after it. */
final class TestServers implements AfterEachCallback {
    static final Duration RECORD_TTL = Duration.ofHours(1);
    static final Duration CHILD_WAIT = Duration.ofSeconds(5);
    static final Duration JOB_TTL = Duration.ofDays(1);
    static final Duration SCAN_INTERVAL = Duration.ofMillis(20);
    static final int MAX_BODY_BYTES = 200;

    private static final Price MODEL_PRICE = new Price(new BigDecimal("0.1"), new BigDecimal("0.2"), null, null);

    private final AtomicReference<Instant> now = new AtomicReference<>(TestRecords.ARRIVAL);
    private final List<Server> servers = new ArrayList<>();
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private StoreLimits limits = StoreLimits.STANDARD;
    private Duration timeout = Duration.ofSeconds(20);
    private String namespace = "shop";
    private final AtomicInteger readingsUntilFault = new AtomicInteger();
    private int expectedFaults;

    TestServers limitedTo(StoreLimits changed) {
        limits = changed;
        return this;
    }

    TestServers timingOutAfter(Duration changed) {
        timeout = changed;
        return this;
    }

    /** Servers that start from now on keep their jobs in this namespace, or with null in none. */
    TestServers inNamespace(String changed) {
        namespace = changed;
        return this;
    }

    /** Makes one reading of the clock throw, counted from now, as a stand-in for any bug at that place. */
    void failClockAt(int reading) {
        readingsUntilFault.set(reading);
        expectedFaults++;
    }

    /** A server on this Redis, or with null on a store in memory, once that store answers. */
    Server server(String redisUri) {
        return starting(redisUri, false).connected();
    }

    /** A server that may not have reached its store yet. */
    Server starting(String redisUri, boolean cluster) {
        Metrics meters = new Metrics();
        return new Server(redisUri, cluster, meters, new StoreRegistry(meters, new FaultReporter(meters, now::get), limits));
    }

    /** Another web module in the same application. */
    Server beside(Server other) {
        return new Server(other.redisUri, other.cluster, new Metrics(), other.stores);
    }

    void letPass(Duration time) {
        now.updateAndGet(before -> before.plus(time));
    }

    /** Every entry that any server has written. */
    List<CallRecord> entries() {
        return servers.stream().flatMap(server -> server.entries.stream()).toList();
    }

    /** The entry of that call, once it is written. */
    CallRecord entryOf(CallResult call) {
        Eventually.until(() -> !entriesOf(call).isEmpty());
        assertThat(entriesOf(call)).hasSize(1);
        return entriesOf(call).get(0);
    }

    List<CallRecord> entriesOf(CallResult call) {
        return entries().stream()
                .filter(entry -> entry.trace().equals(call.entry().trace()))
                .toList();
    }

    /** Afterwards nothing is underway, so what has not been written never will be. */
    void stop() {
        servers.forEach(server -> server.accounting.close());
        servers.forEach(Server::stop);
    }

    /** Every test also shows that nothing threw, and that the meters account for every call. */
    @Override
    public void afterEach(ExtensionContext context) {
        stop();
        executor.shutdown();
        assertThat(sum(MetricId.FAULTS)).as("faults").isEqualTo(expectedFaults);
        assertThat(sum(MetricId.DEFERRED)).as("deferred entries").isZero();
        assertThat(entries().size() + sum(MetricId.JOBS_STORED) - sum(MetricId.JOBS_CLAIMED))
                .as("calls accounted for")
                .isEqualTo(servers.stream()
                        .mapToLong(server -> server.settled.get())
                        .sum());
    }

    private Instant readClock() {
        if (readingsUntilFault.decrementAndGet() == 0) {
            throw new IllegalStateException();
        }
        return now.get();
    }

    private long sum(MetricId meter) {
        return servers.stream().mapToLong(server -> server.count(meter)).sum();
    }

    /** One web module on one server. */
    final class Server {
        final Queue<CallRecord> entries = new ConcurrentLinkedQueue<>();
        final Queue<CallRecord> endedJobs = new ConcurrentLinkedQueue<>();
        final UsageTracker accounting;
        final StoreRegistry stores;

        private final String redisUri;
        private final boolean cluster;
        private final Metrics meters;
        private final List<BackgroundJobSource> sources = new CopyOnWriteArrayList<>();
        private final AtomicLong settled = new AtomicLong();

        private Server(String redisUri, boolean cluster, Metrics meters, StoreRegistry stores) {
            this.redisUri = redisUri;
            this.cluster = cluster;
            this.meters = meters;
            this.stores = stores;
            UsageSettings settings = new UsageSettings(
                    name -> Optional.of(MODEL_PRICE).filter(price -> name.equals("model")),
                    redisUri,
                    cluster,
                    RECORD_TTL,
                    timeout,
                    CHILD_WAIT,
                    JOB_TTL,
                    SCAN_INTERVAL,
                    namespace);
            accounting = new UsageTracker(
                    settings,
                    stores,
                    entries::add,
                    endedJobs::add,
                    executor,
                    () -> sources,
                    meters,
                    new FaultReporter(meters, now::get),
                    TestServers.this::readClock,
                    MAX_BODY_BYTES);
            servers.add(this);
        }

        Server connected() {
            Eventually.until(() -> !stores.state().equals("down"));
            return this;
        }

        Ledger.Account open() {
            return accounting.open();
        }

        /** A call that this key has let in. */
        Ledger.Account child(String key) {
            Ledger.Account child = open();
            assertThat(child.join(key)).isPresent();
            return child;
        }

        CallResult settle(Ledger.Account account, CallResult result) {
            settled.incrementAndGet();
            account.settle(result);
            return result;
        }

        /** A whole call outside any tree. */
        CallResult call(CallResult result) {
            return settle(open(), result);
        }

        /** Returns once the store has the job that this call starts. */
        CallResult startJob(CallResult result) {
            long before = count(MetricId.JOBS_STORED);
            call(result);
            Eventually.until(() -> count(MetricId.JOBS_STORED) > before);
            return result;
        }

        void scan(BackgroundJobSource... asked) {
            sources.addAll(List.of(asked));
            accounting.start();
        }

        long count(MetricId meter) {
            return meters.get(meter).value();
        }

        void stop() {
            accounting.close();
            stores.close();
        }
    }
}
