package dev.dialtap.internal.record.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.EntryBounds;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls, tokens and cost by project, deployment and model. Each call adds only its own share, not its children's. */
public final class SpendCounters {
    public static final String PREFIX = "dial_analytics_spend_";

    // OpenTelemetry's SDK keeps 2,000 series of a counter, and each label combination has three token series.
    static final int MAX_SERIES = 400;
    // Extra series without deployment and model, so that project totals stay right once MAX_SERIES is reached.
    static final int MAX_PROJECTS = 250;
    private static final int MAX_LABEL_BYTES = 128;
    private static final String OTHER = "_OTHER";

    private final Metrics metrics;
    private final Map<Key, Series> byKey = new ConcurrentHashMap<>();

    private final Set<String> deployments = new HashSet<>();

    private record Key(String project, String deployment, String model) {}

    SpendCounters(Metrics metrics) {
        this.metrics = metrics;
    }

    void count(CallRecord call) {
        Charges charges = call.charges();
        if (call.llm() == null && charges.usage() == null) {
            return;
        }
        Key key = new Key(
                label(call.identity().project()),
                label(call.deployment()),
                label(call.answer().model()));
        Series known = byKey.get(key);
        (known != null ? known : admit(key, charges.usage() != null)).add(charges);
    }

    /**
     * Finds the series for a call. Callers can invent deployment names, so only a call that used tokens adds a new name
     * to the labels.
     */
    private synchronized Series admit(Key key, boolean usedTokens) {
        boolean trusted = usedTokens || (key.model().isEmpty() && deployments.contains(key.deployment()));
        Key ofProject = new Key(key.project(), OTHER, OTHER);
        if (trusted && byKey.size() < MAX_SERIES) {
            deployments.add(key.deployment());
            return byKey.computeIfAbsent(key, Series::new);
        }
        boolean fits = byKey.containsKey(ofProject) || byKey.size() < MAX_SERIES + MAX_PROJECTS;
        return byKey.computeIfAbsent(fits ? ofProject : new Key(OTHER, OTHER, OTHER), Series::new);
    }

    private static String label(@Nullable String text) {
        return EntryBounds.cut(requireNonNullElse(text, ""), MAX_LABEL_BYTES);
    }

    private final class Series {
        private final Key key;
        private final Metric calls;
        private final Metric input;
        private final Metric output;
        private final Metric cacheRead;
        private @Nullable Metric micros;
        // MicroProfile's counters are whole numbers, so a fraction of a millionth is carried over to the next call.
        private BigDecimal uncounted = BigDecimal.ZERO;

        Series(Key key) {
            this.key = key;
            calls = metrics.labelled(PREFIX + "calls_total", "Calls to models", labels());
            input = tokens("input");
            output = tokens("output");
            cacheRead = tokens("cache_read");
        }

        synchronized void add(Charges charges) {
            calls.add(1);
            Billing billing = charges.billing();
            Counts usage = charges.usage();
            if (usage != null && (billing == null || billing.source() != Billing.Source.CHILDREN)) {
                input.add(requireNonNullElse(usage.get(Quantity.INPUT), 0L));
                output.add(requireNonNullElse(usage.get(Quantity.OUTPUT), 0L));
                cacheRead.add(requireNonNullElse(usage.get(Quantity.CACHE_READ), 0L));
            }
            BigDecimal price = charges.ownPrice();
            if (price != null && billing != null) {
                addCost(price, billing.currency());
            }
        }

        private void addCost(BigDecimal price, String currency) {
            if (micros == null) {
                micros = metrics.labelled(
                        PREFIX + "cost_micros_total",
                        "Cost in millionths of the currency",
                        labels(new Metric.Label("currency", currency)));
            }
            BigDecimal due = uncounted.add(price.movePointRight(6));
            BigDecimal whole = due.setScale(0, RoundingMode.DOWN);
            uncounted = due.subtract(whole);
            micros.add(whole.longValue());
        }

        private Metric tokens(String type) {
            return metrics.labelled(
                    PREFIX + "tokens_total",
                    "Tokens; input includes cache_read",
                    labels(new Metric.Label("type", type)));
        }

        private Metric.Label[] labels(Metric.Label... more) {
            return Stream.concat(
                            Stream.of(
                                    new Metric.Label("project", key.project()),
                                    new Metric.Label("deployment", key.deployment()),
                                    new Metric.Label("model", key.model())),
                            Stream.of(more))
                    .toArray(Metric.Label[]::new);
        }
    }
}
