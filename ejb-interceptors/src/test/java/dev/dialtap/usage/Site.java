package dev.dialtap.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.call.CallResult;
import dev.dialtap.call.Entry;
import dev.dialtap.call.Ledger;
import dev.dialtap.settings.Price;
import dev.dialtap.settings.UsageSettings;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meter;
import dev.dialtap.status.Meters;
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
final class Site implements AfterEachCallback {
    static final Duration RECORD_TTL = Duration.ofHours(1);
    static final Duration CHILD_WAIT = Duration.ofSeconds(5);
    static final Duration JOB_TTL = Duration.ofDays(1);
    static final Duration SCAN_INTERVAL = Duration.ofMillis(20);
    static final int MAX_BODY_BYTES = 200;

    private static final Price MODEL_PRICE = new Price(new BigDecimal("0.1"), new BigDecimal("0.2"), null, null);

    private final AtomicReference<Instant> now = new AtomicReference<>(Results.ARRIVAL);
    private final List<Server> servers = new ArrayList<>();
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private Limits limits = Limits.STANDARD;
    private Duration timeout = Duration.ofSeconds(20);
    private String namespace = "shop";
    private final AtomicInteger readingsUntilFault = new AtomicInteger();
    private int expectedFaults;

    Site limitedTo(Limits changed) {
        limits = changed;
        return this;
    }

    Site timingOutAfter(Duration changed) {
        timeout = changed;
        return this;
    }

    /** Servers that start from now on keep their jobs in this namespace, or with null in none. */
    Site inNamespace(String changed) {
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
        Meters meters = new Meters();
        return new Server(redisUri, cluster, meters, new Stores(meters, new Faults(meters, now::get), limits));
    }

    /** Another web module in the same application. */
    Server beside(Server other) {
        return new Server(other.redisUri, other.cluster, new Meters(), other.stores);
    }

    void letPass(Duration time) {
        now.updateAndGet(before -> before.plus(time));
    }

    /** Every entry that any server has written. */
    List<Entry> entries() {
        return servers.stream().flatMap(server -> server.entries.stream()).toList();
    }

    /** The entry of that call, once it is written. */
    Entry entryOf(CallResult call) {
        Soon.until(() -> !entriesOf(call).isEmpty());
        assertThat(entriesOf(call)).hasSize(1);
        return entriesOf(call).get(0);
    }

    List<Entry> entriesOf(CallResult call) {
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
        assertThat(sum(Meter.FAULTS)).as("faults").isEqualTo(expectedFaults);
        assertThat(sum(Meter.DEFERRED)).as("deferred entries").isZero();
        assertThat(entries().size() + sum(Meter.JOBS_STORED) - sum(Meter.JOBS_CLAIMED))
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

    private long sum(Meter meter) {
        return servers.stream().mapToLong(server -> server.count(meter)).sum();
    }

    /** One web module on one server. */
    final class Server {
        final Queue<Entry> entries = new ConcurrentLinkedQueue<>();
        final Queue<Entry> endedJobs = new ConcurrentLinkedQueue<>();
        final Accounting accounting;
        final Stores stores;

        private final String redisUri;
        private final boolean cluster;
        private final Meters meters;
        private final List<BackgroundJobSource> sources = new CopyOnWriteArrayList<>();
        private final AtomicLong settled = new AtomicLong();

        private Server(String redisUri, boolean cluster, Meters meters, Stores stores) {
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
            accounting = new Accounting(
                    settings,
                    stores,
                    entries::add,
                    endedJobs::add,
                    executor,
                    () -> sources,
                    meters,
                    new Faults(meters, now::get),
                    Site.this::readClock,
                    MAX_BODY_BYTES);
            servers.add(this);
        }

        Server connected() {
            Soon.until(() -> !stores.state().equals("down"));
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
            long before = count(Meter.JOBS_STORED);
            call(result);
            Soon.until(() -> count(Meter.JOBS_STORED) > before);
            return result;
        }

        void scan(BackgroundJobSource... asked) {
            sources.addAll(List.of(asked));
            accounting.start();
        }

        long count(Meter meter) {
            return meters.get(meter).value();
        }

        void stop() {
            accounting.close();
            stores.close();
        }
    }
}
