package dev.dialtap.internal.billing.usage;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a response says about its price, beyond its counts. Words are spelled as on the wire.
 *
 * @param servedModel the model that a response header names, which outranks the body's
 * @param project the vendor's own project or workspace, from a response header
 */
public record BillingMetadata(
        @JsonUnwrapped Service service,
        @JsonUnwrapped Statement statement,
        UsageNotes notes,
        @Nullable String servedModel,
        @Nullable String project) {
    public static final BillingMetadata NONE = new BillingMetadata(
            new Service(null, null, null), new Statement(null, List.of(), false, false), UsageNotes.NONE, null, null);

    /**
     * How the call was served, which changes its rates.
     *
     * @param serviceTier the tier that served the call, which may differ from the requested one
     * @param region where inference ran
     */
    public record Service(
            @Nullable String serviceTier,
            @Nullable String region,
            @Nullable String speed) {}

    /**
     * What the vendor says that it charges for.
     *
     * @param statedCost the vendor's own figure, in US dollars
     * @param waived whether the vendor charges nothing for the call's own counts
     * @param provisional whether the counts are those from a stream's first event, and the final ones have not come
     */
    public record Statement(
            @Nullable BigDecimal statedCost, List<ModelStep> steps, boolean waived, boolean provisional) {}

    public BillingMetadata {
        // A job that an earlier release stored has no notes.
        notes = requireNonNullElse(notes, UsageNotes.NONE);
    }

    public BillingMetadata with(UsageNotes notes, @Nullable String servedModel, @Nullable String project) {
        return new BillingMetadata(service, statement, notes, servedModel, project);
    }

    public @Nullable String serviceTier() {
        return service.serviceTier;
    }

    public @Nullable String region() {
        return service.region;
    }

    public @Nullable String speed() {
        return service.speed;
    }

    public @Nullable BigDecimal statedCost() {
        return statement.statedCost;
    }

    public List<ModelStep> steps() {
        return statement.steps;
    }

    public boolean waived() {
        return statement.waived;
    }

    public boolean provisional() {
        return statement.provisional;
    }
}
