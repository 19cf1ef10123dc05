package dev.dialtap.internal.call;

import dev.dialtap.internal.body.ByteSemaphore;
import dev.dialtap.internal.capture.CapturePolicy;
import dev.dialtap.internal.capture.CapturedHeaders;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.pipeline.Ledger;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.internal.span.CallSpan;
import dev.dialtap.internal.span.SpanFactory;
import dev.dialtap.internal.settings.TestSettings;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.BackgroundJob;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Calls with no container around them, on a clock that the test moves. */
public final class CallHarness implements Ledger {
    public static final String CHAT = "/v1/chat/completions";

    final Metrics meters = new Metrics();
    final List<CallResult> results = new ArrayList<>();
    final CallRegistry calls;
    private final AtomicLong nanos = new AtomicLong();

    public CallHarness(SpanFactory tracer, long inFlightLimit, String... settings) {
        CallClock clock = new CallClock(InstantSource.fixed(Instant.EPOCH), nanos::get);
        ByteSemaphore inFlight = new ByteSemaphore(meters.get(MetricId.IN_FLIGHT_BODY_BYTES));
        CapturePolicy capture = new CapturePolicy(TestSettings.properties(settings).read().capture());
        calls = new CallRegistry(new CallContext(
                capture,
                this,
                tracer,
                inFlight,
                inFlightLimit,
                meters,
                new FaultReporter(meters, clock.wall()),
                clock,
                (delay, task) -> task.run()));
    }

    CallHarness(String... settings) {
        this(SpanFactory.NONE, 0, settings);
    }

    /** A POST whose whole body has been read. */
    public Call post(String path, String body, CallSpan span) {
        Call call = calls.open(new RequestInfo("HTTP/1.1", "POST", path, path, -1, CapturedHeaders.NONE), span);
        byte[] bytes = body.getBytes(UTF_8);
        call.requestBytes(bytes, 0, bytes.length, null);
        call.requestEnded();
        return call;
    }

    Call post(String body) {
        return post(CHAT, body, CallSpan.NONE);
    }

    public static void answer(Call call, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        call.responseBytes(bytes, 0, bytes.length);
    }

    public void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    /** Finishes the call, and gives its entry. */
    public CallRecord finish(Call call, int status) {
        call.finish(status);
        return results.get(results.size() - 1).entry();
    }

    long meter(MetricId meter) {
        return meters.get(meter).value();
    }

    @Override
    public Account open() {
        return new Account() {
            @Override
            public String issueKey(ParentContext forChildren) {
                return "key";
            }

            @Override
            public Optional<ParentContext> join(String key) {
                return Optional.empty();
            }

            @Override
            public Account openChild() {
                return this;
            }

            @Override
            public void settle(CallResult result) {
                results.add(result);
            }
        };
    }

    @Override
    public Optional<BackgroundJob> job(String responseId) {
        return Optional.empty();
    }
}
