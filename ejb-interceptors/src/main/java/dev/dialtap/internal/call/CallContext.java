package dev.dialtap.internal.call;

import dev.dialtap.internal.body.ByteSemaphore;
import dev.dialtap.internal.capture.CapturePolicy;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.pipeline.Ledger;
import dev.dialtap.internal.span.SpanFactory;
import java.time.Duration;
import java.util.function.BiConsumer;

/**
 * What the calls of one web module work with.
 *
 * @param inFlightLimit how many bytes of {@code inFlight} calls may hold; 0 for no limit
 */
public record CallContext(
        CapturePolicy capture,
        Ledger ledger,
        SpanFactory tracer,
        ByteSemaphore inFlight,
        long inFlightLimit,
        Metrics meters,
        FaultReporter faults,
        CallClock clock,
        BiConsumer<Duration, Runnable> scheduler) {}
