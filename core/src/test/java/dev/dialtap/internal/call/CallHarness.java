package dev.dialtap.internal.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.DialTap;
import dev.dialtap.api.AnalyticsBodyFilter;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.protocol.Protocols;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.runtime.ApplicationRuntime;
import dev.dialtap.internal.runtime.ApplicationThreads;
import dev.dialtap.internal.runtime.Host;
import dev.dialtap.internal.runtime.ModuleRuntime;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.module.ModuleStore;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Calls with no container around them, on a clock that the test moves. */
public final class CallHarness {
    public static final String CHAT = "/v1/chat/completions";

    public final Metrics metrics = new Metrics();
    public final List<CallRecord> results = Collections.synchronizedList(new ArrayList<>());
    public final ModuleRuntime runtime;
    public final CallRegistry calls;
    public final Settings settings;
    public final ModuleStore usage;
    private final AtomicLong nanos = new AtomicLong();
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);

    public CallHarness(SpanFactory spans, long inFlightLimit, String... settings) {
        this(KnownProtocols.ALL, List.of(), spans, inFlightLimit, settings);
    }

    /** The real pipeline over a store in memory, exporting on the calling thread. */
    public CallHarness(
            Protocols protocols,
            List<AnalyticsBodyFilter> filters,
            SpanFactory spans,
            long inFlightLimit,
            String... settings) {
        CallClock clock = new CallClock(now::get, nanos::get);
        FaultReporter faults = new FaultReporter(metrics, clock.wall());
        this.settings =
                TestSettings.properties(settings).withBodyBudget(inFlightLimit).read();
        DialTap.Builder builder = DialTap.builder();
        filters.forEach(builder::bodyFilter);
        ApplicationRuntime application =
                new ApplicationRuntime(new CallingThread(), clock, metrics, faults, StoreLimits.STANDARD);
        runtime = builder.buildIn(
                new Host(application, this.settings, spans, protocols, (record, slot) -> results.add(record)));
        calls = runtime.calls();
        usage = runtime.store();
    }

    CallHarness(String... settings) {
        this(SpanFactory.NONE, 0, settings);
    }

    /** A POST whose whole body has been read. */
    public Call post(String path, String body, CallSpan span) {
        Call call = calls.open(new RequestInfo("HTTP/1.1", "POST", path, path, -1, CapturedHeaders.NONE), span);
        byte[] bytes = body.getBytes(UTF_8);
        call.requestBody(null).write(bytes, 0, bytes.length);
        call.requestBody(null).end();
        return call;
    }

    Call post(String body) {
        return post(CHAT, body, CallSpan.NONE);
    }

    public static void answer(Call call, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        call.responseBody().write(bytes, 0, bytes.length);
    }

    /** Calls that are opened from now on arrive at this time. */
    public void setTime(Instant time) {
        now.set(time);
    }

    public void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    /** Finishes the call, and gives its entry. */
    public CallRecord finish(Call call, int status) {
        call.finish(status);
        return results.get(results.size() - 1);
    }

    long meter(MetricId meter) {
        return metrics.get(meter).value();
    }

    private static final class CallingThread implements ApplicationThreads {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public Executor asThisModule() {
            return this;
        }

        @Override
        public void shutdown() {}
    }
}
