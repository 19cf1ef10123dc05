package dev.dialtap.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.capture.Capture;
import dev.dialtap.capture.HeaderFacts;
import dev.dialtap.settings.Given;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meter;
import dev.dialtap.status.Meters;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Calls with no container around them, on a clock that the test moves. */
public final class Rig implements Ledger {
    public static final String CHAT = "/v1/chat/completions";

    final Meters meters = new Meters();
    final List<CallResult> results = new ArrayList<>();
    final Calls calls;
    private final AtomicLong nanos = new AtomicLong();

    public Rig(Tracer tracer, long inFlightLimit, String... settings) {
        CallClock clock = new CallClock(InstantSource.fixed(Instant.EPOCH), nanos::get);
        ByteSemaphore inFlight = new ByteSemaphore(meters.get(Meter.IN_FLIGHT_BODY_BYTES));
        Capture capture = new Capture(Given.properties(settings).read().capture());
        calls = new Calls(new CallContext(
                capture,
                this,
                tracer,
                inFlight,
                inFlightLimit,
                meters,
                new Faults(meters, clock.wall()),
                clock,
                (delay, task) -> task.run()));
    }

    Rig(String... settings) {
        this(Tracer.NONE, 0, settings);
    }

    /** A POST whose whole body has been read. */
    public Call post(String path, String body, CallSpan span) {
        Call call = calls.open(new Arrival("HTTP/1.1", "POST", path, path, -1, HeaderFacts.NONE), span);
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
    public Entry finish(Call call, int status) {
        call.finish(status);
        return results.get(results.size() - 1).entry();
    }

    long meter(Meter meter) {
        return meters.get(meter).value();
    }

    @Override
    public Account open() {
        return new Account() {
            @Override
            public String issueKey(Ancestry forChildren) {
                return "key";
            }

            @Override
            public Optional<Ancestry> join(String key) {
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
