package dev.dialtap.internal.protocol;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.UsageFault;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an LLM response said, apart from its content. A value that the wire did not carry is null, or an empty list. */
public record ResponseMetadata(
        boolean stream,
        @JsonUnwrapped Names names,
        @JsonUnwrapped Report report,
        @JsonUnwrapped Finish finish,
        BillingMetadata billing) {

    public static final ResponseMetadata NONE = new ResponseMetadata(
            false,
            new Names(null, null),
            new Report(null, Set.of(), false),
            new Finish(List.of(), null, Ending.UNREAD, null),
            BillingMetadata.NONE);

    public record Names(@Nullable String id, @Nullable String model) {}

    /**
     * The usage that the response reports, and how far to trust it.
     *
     * @param usageFaults why counts were unusable and left out
     * @param recognized whether the body is surely an answer of the API, and not a look-alike
     */
    public record Report(@Nullable Counts usage, Set<UsageFault> usageFaults, boolean recognized) {}

    /**
     * How the response ended.
     *
     * @param finishReasons one per choice, in index order, as spelled on the wire
     * @param status the {@code status} of a stored response or interaction
     * @param errorType for {@link Ending#FAILED}, the error's code or else its type; never its message
     */
    public record Finish(
            List<String> finishReasons,
            @Nullable String status,
            Ending ending,
            @Nullable String errorType) {}

    public ResponseMetadata {
        // A job that an earlier release stored has no billing metadata.
        billing = requireNonNullElse(billing, BillingMetadata.NONE);
    }

    public @Nullable String id() {
        return names.id;
    }

    public @Nullable String model() {
        return names.model;
    }

    public @Nullable Counts usage() {
        return report.usage;
    }

    public Set<UsageFault> usageFaults() {
        return report.usageFaults;
    }

    public boolean recognized() {
        return report.recognized;
    }

    public List<String> finishReasons() {
        return finish.finishReasons;
    }

    public @Nullable String status() {
        return finish.status;
    }

    public Ending ending() {
        return finish.ending;
    }

    public @Nullable String errorType() {
        return finish.errorType;
    }

    public boolean isStatusPending() {
        return "queued".equals(status()) || "in_progress".equals(status());
    }

    public ResponseMetadata withEnding(Ending changed) {
        return new ResponseMetadata(
                stream, names, report, new Finish(finishReasons(), status(), changed, errorType()), billing);
    }

    public ResponseMetadata withUsage(@Nullable Counts changed) {
        return new ResponseMetadata(stream, names, new Report(changed, usageFaults(), recognized()), finish, billing);
    }

    /** With this billing metadata, and with the model that it names as served, if any. */
    public ResponseMetadata withBilling(BillingMetadata changed) {
        return new ResponseMetadata(
                stream,
                new Names(id(), MetadataBuilder.latest(model(), changed.servedModel())),
                report,
                finish,
                changed);
    }

    /** How the body says that the answer ended. */
    public enum Ending {
        /** A whole answer, or a stream with a finish reason, a terminal event or {@code [DONE]}. */
        COMPLETED,
        /**
         * A stored response that is {@code incomplete} or {@code cancelled}, or a Gemini interaction that is
         * {@code cancelled}.
         */
        INCOMPLETE,
        /** The body holds an error. */
        FAILED,
        /** A stored response, not streamed, that is {@code queued} or {@code in_progress}. */
        PENDING,
        /** A stream or a JSON document that stops before its end. */
        BROKEN_OFF,
        /** No body at all, or a stream of {@code [DONE]} alone. */
        EMPTY,
        /** Not in the API's format. */
        UNREAD
    }
}
