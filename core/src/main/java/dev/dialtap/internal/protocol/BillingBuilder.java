package dev.dialtap.internal.protocol;

import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what a response says about its price. A missing or empty value leaves the earlier one in place. */
public final class BillingBuilder {
    private static final int MAX_STEPS = 16;
    private static final int MAX_HEADER_LENGTH = 256;
    private static final int MAX_COST_DIGITS = 40;
    private static final BigDecimal MAX_COST = BigDecimal.TEN.pow(18);

    private final Map<Quantity, Long> toolCalls = new EnumMap<>(Quantity.class);
    private final NotesBuilder notes = new NotesBuilder();
    private @Nullable String servedModel;
    private @Nullable String project;
    private @Nullable String serviceTier;
    private @Nullable String region;
    private @Nullable String speed;
    private @Nullable BigDecimal statedCost;
    private List<ModelStep> steps = List.of();
    private boolean waived;
    private boolean provisional;

    public NotesBuilder notes() {
        return notes;
    }

    /** Reads the served model and the project from the headers. Azure's body may name only the deployment. */
    void readHeaders(Function<String, @Nullable String> header) {
        servedModel = MetadataBuilder.latest(servedModel, nameIn(header.apply("x-ms-served-model")));
        project = MetadataBuilder.latest(project, nameIn(header.apply("openai-project")));
        project = MetadataBuilder.latest(project, nameIn(header.apply("anthropic-workspace-id")));
    }

    private static @Nullable String nameIn(@Nullable String header) {
        return header == null || header.isBlank() || header.length() > MAX_HEADER_LENGTH ? null : header.strip();
    }

    /** Takes a {@code service_tier}, or Vertex's {@code trafficType}. */
    public void serviceTier(@Nullable String tier) {
        serviceTier = MetadataBuilder.latest(serviceTier, tier);
    }

    public void region(@Nullable String name) {
        region = MetadataBuilder.latest(region, name);
    }

    public void speed(@Nullable String name) {
        speed = MetadataBuilder.latest(speed, name);
    }

    /** Takes the vendor's own figure in US dollars, unless it is negative or out of range. */
    public void statedCost(@Nullable BigDecimal dollars) {
        if (isCost(dollars)) {
            statedCost = dollars;
        }
    }

    /**
     * Whether an amount is safe to calculate with. An extreme exponent from the wire could make a sum take any amount
     * of memory.
     */
    public static boolean isCost(@Nullable BigDecimal amount) {
        return amount != null
                && amount.signum() >= 0
                && Math.abs((long) amount.scale()) <= MAX_COST_DIGITS
                && amount.compareTo(MAX_COST) <= 0;
    }

    /**
     * Sets how often a tool was used so far, for a count that is outside the usage object. It is added to the usage
     * later.
     */
    public void toolCalls(Quantity tool, long count) {
        if (count > 0) {
            toolCalls.put(tool, count);
        } else {
            toolCalls.remove(tool);
        }
    }

    /** Replaces the steps. Those past the limit become one step with no model or counts, so the price is flagged. */
    public void steps(List<ModelStep> all) {
        if (all.size() <= MAX_STEPS) {
            steps = List.copyOf(all);
        } else {
            ModelStep rest = new ModelStep(all.get(MAX_STEPS).kind(), null, Counts.NONE);
            steps = Stream.concat(all.stream().limit(MAX_STEPS), Stream.of(rest))
                    .toList();
        }
    }

    public void waived(boolean free) {
        waived = free;
    }

    public void provisional(boolean awaitsFinalCounts) {
        provisional = awaitsFinalCounts;
    }

    @Nullable
    Counts addToolCalls(@Nullable Counts usage) {
        if (usage == null || toolCalls.isEmpty()) {
            return usage;
        }
        Counts.Builder all = usage.toBuilder();
        toolCalls.forEach(all::put);
        return all.build();
    }

    BillingMetadata build() {
        return new BillingMetadata(
                new BillingMetadata.Service(serviceTier, region, speed),
                new BillingMetadata.Statement(statedCost, steps, waived, provisional),
                notes.build(),
                servedModel,
                project);
    }
}
