package dev.dialtap.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.dialtap.DialTap;
import dev.dialtap.api.Caller;
import dev.dialtap.api.LogShipper;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.CallClock;
import dev.dialtap.internal.call.CallHarness;
import dev.dialtap.internal.call.RequestInfo;
import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.RolledFile;
import dev.dialtap.internal.log.journal.Journal;
import dev.dialtap.internal.log.journal.JournalFolder;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.Header;
import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Whole runtimes on real files, without a container. A kill is a copy of a server's folder as it is at that moment, which
 * is what the page cache would hold.
 */
public final class KillableServers implements AfterEachCallback {
    private static final JsonFactory JSON = new JsonFactory();

    private final List<Server> servers = new ArrayList<>();
    private volatile Duration ahead = Duration.ZERO;

    /** A server that has recovered what it found in the folder, and whose background tasks wait until it is released. */
    public Server held(Path folder, String... settings) {
        return new Server(folder, List.of(), settings);
    }

    public Server running(Path folder, String... settings) {
        return held(folder, settings).release();
    }

    public Server shipping(Path folder, LogShipper shipper, String... settings) {
        return new Server(folder, List.of(shipper), settings).release();
    }

    public void stop() {
        servers.forEach(Server::release);
        servers.forEach(Server::stop);
    }

    public void letPass(Duration time) {
        ahead = ahead.plus(time);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop();
        assertThat(servers)
                .allSatisfy(server ->
                        assertThat(server.count(MetricId.FAULTS)).as("faults").isZero());
    }

    /** A line's values by their JSON pointers. */
    public record Entry(String line, Map<String, String> values) {
        public static Entry of(String line) {
            Map<String, String> values = new HashMap<>();
            try (JsonParser json = JSON.createParser(line)) {
                for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                    if (token.isScalarValue()) {
                        values.put(json.getParsingContext().pathAsPointer().toString(), json.getText());
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return new Entry(line, values);
        }

        public String at(String pointer) {
            return values.getOrDefault(pointer, "");
        }

        /** The chat, outcome, error and price. */
        public String gist() {
            return Stream.of(
                            "/chat/id",
                            "/outcome/status",
                            "/outcome/error_type",
                            "/token_usage/deployment_price",
                            "/billing/unpriced")
                    .map(this::at)
                    .filter(value -> !value.isEmpty())
                    .collect(Collectors.joining(" "));
        }
    }

    public final class Server implements ApplicationThreads {
        public final Metrics metrics = new Metrics();
        public final Path folder;
        public final Path log;
        private final Queue<Runnable> waiting = new ArrayDeque<>();
        private final ExecutorService threads = Executors.newCachedThreadPool();
        private final ApplicationRuntime application;
        private final List<String> lines;
        // The last one takes the calls.
        private final Deque<ModuleRuntime> modules = new ArrayDeque<>();
        private boolean held = true;
        private boolean stopped;

        private Server(Path folder, List<LogShipper> shippers, String... more) {
            this.folder = folder;
            log = folder.resolve("a.log");
            lines = new ArrayList<>(List.of(
                    "analytics.logFile=" + log.toString().replace('\\', '/'),
                    "analytics.journalBytes=262144",
                    "analytics.shutdownTimeoutMs=0",
                    "backgroundJob.namespace=shop",
                    "backgroundJob.scanIntervalMs=20",
                    "deploymentStats.timeoutMs=20000",
                    "pricing.model.prompt=0.1",
                    "pricing.model.completion=0.2"));
            lines.addAll(List.of(more));
            InstantSource wall = () -> Instant.now().plus(ahead);
            application = new ApplicationRuntime(
                    this,
                    new CallClock(wall, System::nanoTime),
                    metrics,
                    new FaultReporter(metrics, wall),
                    StoreLimits.STANDARD);
            servers.add(this);
            startModule(shippers);
        }

        /** Another web module of the application, which takes the calls from now on. */
        public void addModule(String namespace) {
            lines.add("backgroundJob.namespace=" + namespace);
            startModule(List.of());
        }

        private void startModule(List<LogShipper> shippers) {
            DialTap.Builder builder = DialTap.builder();
            shippers.forEach(builder::shipper);
            ModuleRuntime module = builder.buildIn(new Host(
                    application,
                    TestSettings.properties(lines.toArray(String[]::new)).read(),
                    SpanFactory.NONE));
            modules.push(module);
            Eventually.until(() -> !application.storeState().equals("down"));
            module.startScan();
        }

        /** A call of the project {@code atlas} whose request has been read. */
        public Call open(String method, String path, String chat, String body) {
            return open(method, path, path, chat, body);
        }

        public Call open(String method, String path, String uri, String chat, String body) {
            CapturedHeaders headers =
                    new CapturedHeaders(chat, "", null, List.of(new Header("X-Note", "private header")));
            Call call = modules.element()
                    .calls()
                    .open(new RequestInfo("HTTP/1.1", method, uri, path, -1, headers), CallSpan.NONE);
            call.handle().caller(new Caller("atlas", List.of(), false, Map.of("note", "private claim"), null));
            call.requestBody(null).write(body.getBytes(UTF_8), 0, body.length());
            call.requestBody(null).end();
            return call;
        }

        public Call openChat(String chat) {
            return open(
                    "POST",
                    CallHarness.CHAT,
                    chat,
                    "{\"model\":\"model\",\"messages\":[{\"content\":\"private question\"}]}");
        }

        /** A whole call that costs 5. */
        public void chat(String chat) {
            finish(
                    openChat(chat),
                    "{\"choices\":[{\"message\":{\"content\":\"private answer\"}}],\"usage\":{\"prompt_tokens\":30,\"completion_tokens\":10}}");
        }

        public void refuse() {
            modules.element()
                    .calls()
                    .open(new RequestInfo("HTTP/1.1", "POST", "/", "/", -1, CapturedHeaders.NONE), CallSpan.NONE)
                    .finish(401);
        }

        /** Returns once the store has the job, whose chat is its id. */
        public void startJob(String id) {
            long before = count(MetricId.JOBS_STORED);
            finish(
                    open(
                            "POST",
                            "/v1/responses",
                            id,
                            "{\"model\":\"model\",\"background\":true,\"input\":\"private question\"}"),
                    "{\"id\":\"" + id + "\",\"object\":\"response\",\"status\":\"queued\"}");
            Eventually.until(() -> count(MetricId.JOBS_STORED) > before);
        }

        /** A fetch that sees the job end at a cost of 5. */
        public void fetchJob(String id) {
            finish(
                    open("GET", "/v1/responses/" + id, "fetch", ""),
                    "{\"id\":\"" + id
                            + "\",\"object\":\"response\",\"status\":\"completed\",\"usage\":{\"input_tokens\":30,\"output_tokens\":10}}");
        }

        public void finish(Call call, String answer) {
            CallHarness.answer(call, answer);
            call.finish(200);
        }

        /** The folder as a kill would leave it now. */
        public Path kill() {
            try (Stream<Path> files = Files.walk(folder)) {
                Path copy = Files.createTempDirectory(folder.getParent(), "killed");
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    Path target = copy.resolve(folder.relativize(file));
                    Files.createDirectories(target.getParent());
                    Files.copy(file, target, StandardCopyOption.COPY_ATTRIBUTES);
                }
                return copy;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Lets it run, and kills it when the metric is first raised. */
        public Path killAt(MetricId metric) {
            CompletableFuture<Path> killed = new CompletableFuture<>();
            metrics.get(metric).mirrorTo(amount -> {
                if (amount > 0 && !killed.isDone()) {
                    killed.complete(kill());
                }
            });
            release();
            Eventually.until(killed::isDone);
            return killed.join();
        }

        /** The log's entries, once nothing is on its way there. Fetches are left out. */
        public List<Entry> entries() throws IOException {
            Eventually.until(() -> count(MetricId.DEFERRED) == 0 && count(MetricId.WAITING) == 0);
            List<String> written = new ArrayList<>();
            for (Path file : Stream.concat(RolledFile.list(log).stream().map(RolledFile::path), Stream.of(log))
                    .toList()) {
                try (InputStream in = RolledFile.open(file)) {
                    written.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
                }
            }
            return written.stream()
                    .map(Entry::of)
                    .filter(entry -> !entry.at("/chat/id").equals("fetch"))
                    .toList();
        }

        public List<String> gists() throws IOException {
            return entries().stream().map(Entry::gist).toList();
        }

        public List<Path> journals() throws IOException {
            try (Stream<Path> files = Files.walk(folder)) {
                return files.filter(file -> file.toString().endsWith(".journal"))
                        .toList();
            }
        }

        /** Whether a start after a kill would find anything. */
        public boolean hasJournaledCalls() {
            try (Journal journal = new Journal(
                    new JournalFolder(LogFolder.of(kill().resolve("a.log")).state(), ""),
                    "shop",
                    0,
                    uri -> uri,
                    new Monitoring(metrics, Instant::now))) {
                return !journal.adoptAbandoned().isEmpty();
            }
        }

        public String writerState() {
            return application.writerState();
        }

        public boolean hasEnded() {
            return threads.isTerminated();
        }

        public long count(MetricId metric) {
            return metrics.get(metric).value();
        }

        public synchronized Server release() {
            if (stopped) {
                return this;
            }
            held = false;
            waiting.forEach(threads::execute);
            waiting.clear();
            return this;
        }

        public void stop() {
            stop(Duration.ofSeconds(20));
        }

        public void stop(Duration limit) {
            if (!stopped) {
                stopped = true;
                modules.forEach(ModuleRuntime::close);
                application.close(limit);
            }
        }

        @Override
        public synchronized void execute(Runnable task) {
            if (held) {
                waiting.add(task);
            } else {
                threads.execute(task);
            }
        }

        @Override
        public Executor asThisModule() {
            return Runnable::run;
        }

        @Override
        public void shutdown() {
            threads.shutdown();
        }
    }
}
