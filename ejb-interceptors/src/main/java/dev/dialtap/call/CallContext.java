package dev.dialtap.call;

import dev.dialtap.capture.Capture;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meters;
import java.time.Duration;
import java.util.function.BiConsumer;

/**
 * What the calls of one web module work with.
 *
 * @param inFlightLimit how many bytes of {@code inFlight} calls may hold; 0 for no limit
 */
public record CallContext(
        Capture capture,
        Ledger ledger,
        Tracer tracer,
        ByteSemaphore inFlight,
        long inFlightLimit,
        Meters meters,
        Faults faults,
        CallClock clock,
        BiConsumer<Duration, Runnable> scheduler) {}
