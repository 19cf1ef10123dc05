package dev.dialtap.internal.telemetry.otel;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.telemetry.ClientRequest;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongHistogram;
import io.opentelemetry.api.metrics.Meter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The GenAI histograms, with the standard's units and buckets. */
final class GenAiMetrics {
    private static final List<Double> DURATION_BUCKETS =
            Stream.iterate(0.01, bound -> bound * 2).limit(14).toList();
    private static final List<Double> FIRST_TOKEN_BUCKETS =
            List.of(0.001, 0.005, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.25, 0.5, 0.75, 1.0, 2.5, 5.0, 7.5, 10.0);
    private static final List<Double> PER_TOKEN_BUCKETS =
            List.of(0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0, 2.5);
    private static final List<Long> TOKEN_BUCKETS =
            Stream.iterate(1L, bound -> bound * 4).limit(14).toList();

    private final BoundedLabel models = new BoundedLabel(200);
    private final BoundedLabel hosts = new BoundedLabel(50);
    private final BoundedLabel errorTypes = new BoundedLabel(50);
    private final DoubleHistogram duration;
    private final DoubleHistogram firstToken;
    private final DoubleHistogram perToken;
    private final DoubleHistogram clientDuration;
    private final DoubleHistogram clientFirstChunk;
    private final DoubleHistogram clientPerChunk;
    private final LongHistogram tokens;

    GenAiMetrics(Meter meter) {
        duration =
                seconds(meter, TelemetryNames.REQUEST_DURATION, "Time from arrival to the last byte", DURATION_BUCKETS);
        firstToken = seconds(
                meter, TelemetryNames.TIME_TO_FIRST_TOKEN, "Time to a stream's first output", FIRST_TOKEN_BUCKETS);
        perToken = seconds(
                meter, TelemetryNames.TIME_PER_OUTPUT_TOKEN, "Time for each token after the first", PER_TOKEN_BUCKETS);
        clientDuration = seconds(
                meter,
                TelemetryNames.CLIENT_DURATION,
                "Time from an outbound request to its last byte",
                DURATION_BUCKETS);
        clientFirstChunk = seconds(
                meter,
                TelemetryNames.CLIENT_TIME_TO_FIRST_CHUNK,
                "Time to an outbound stream's first event",
                DURATION_BUCKETS);
        clientPerChunk = seconds(
                meter,
                TelemetryNames.CLIENT_TIME_PER_CHUNK,
                "Time between an outbound stream's events",
                DURATION_BUCKETS);
        tokens = meter.histogramBuilder(TelemetryNames.TOKEN_USAGE)
                .setDescription("Tokens of one call")
                .setUnit("{token}")
                .ofLongs()
                .setExplicitBucketBoundariesAdvice(TOKEN_BUCKETS)
                .build();
    }

    void record(CallRecord result) {
        String errorType = result.response().outcome().errorType();
        Counts usage = result.charges().usage();
        Attributes labels = labels(result, errorType == null);
        duration.record(seconds(result.response().timing().total()), withErrorType(labels, errorType));
        // A background job's tokens are recorded once, when the job ends.
        if (result.backgroundJobId() == null) {
            recordTokens(usage, labels);
        }
        Duration first = result.response().timing().firstToken();
        if (errorType != null || first == null) {
            return;
        }
        firstToken.record(seconds(first), labels);
        // Relayed tokens are billed to the outbound call, but they still count for this server's time per token.
        Counts served = usage != null ? usage : result.answer().usage();
        Long output = served == null ? null : served.get(OUTPUT);
        if (output != null && output > 1) {
            perToken.record(seconds(result.response().timing().total().minus(first)) / (output - 1), labels);
        }
    }

    void recordClient(CallRecord result, ClientRequest request) {
        String errorType = result.response().outcome().errorType();
        AttributesBuilder named = labels(result, errorType == null).toBuilder().putAll(ClientSpan.upstream(request));
        if (request.host() != null
                && hosts.of(request.host() + ":" + request.port(), true).equals(TelemetryNames.OTHER)) {
            named.put(TelemetryNames.SERVER_ADDRESS, TelemetryNames.OTHER).remove(TelemetryNames.SERVER_PORT);
        }
        Attributes labels = named.build();
        clientDuration.record(seconds(result.response().timing().total()), withErrorType(labels, errorType));
        if (result.backgroundJobId() == null) {
            recordTokens(result.charges().usage(), labels);
        }
        Duration first = result.response().timing().firstChunk();
        if (first != null) {
            clientFirstChunk.record(seconds(first), labels);
            request.chunks().forEach(interval -> clientPerChunk.record(interval, labels));
        }
    }

    void recordJob(CallRecord job) {
        boolean succeeded = job.response().outcome().errorType() == null;
        recordTokens(job.charges().usage(), labels(job, succeeded));
    }

    static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    /** The metric labels. A model's name is admitted only after a successful call, since callers can invent names. */
    private Attributes labels(CallRecord call, boolean succeeded) {
        LlmCall llm = call.llm();
        String asked = llm == null ? null : llm.request().model();
        String model = asked != null ? asked : call.deployment();
        AttributesBuilder labels = Attributes.builder()
                .put(TelemetryNames.OPERATION, llm == null ? TelemetryNames.OTHER : llm.operation())
                .put(TelemetryNames.PROVIDER_NAME, TelemetryNames.PROVIDER);
        if (model != null) {
            labels.put(TelemetryNames.REQUEST_MODEL, models.of(model, succeeded));
        }
        return labels.build();
    }

    private Attributes withErrorType(Attributes labels, @Nullable String errorType) {
        return errorType == null
                ? labels
                : labels.toBuilder()
                        .put(TelemetryNames.ERROR_TYPE, errorTypes.of(errorType, true))
                        .build();
    }

    private void recordTokens(@Nullable Counts usage, Attributes labels) {
        if (usage != null) {
            recordTokens(usage.get(INPUT), "input", labels);
            recordTokens(usage.get(OUTPUT), "output", labels);
        }
    }

    private void recordTokens(@Nullable Long count, String type, Attributes labels) {
        if (count != null) {
            tokens.record(
                    count,
                    labels.toBuilder().put(TelemetryNames.TOKEN_TYPE, type).build());
        }
    }

    private static DoubleHistogram seconds(Meter meter, String name, String description, List<Double> buckets) {
        return meter.histogramBuilder(name)
                .setDescription(description)
                .setUnit("s")
                .setExplicitBucketBoundariesAdvice(buckets)
                .build();
    }
}
