package dev.dialtap.internal.protocol;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.dialtap.internal.billing.usage.UsageNotes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of an LLM request. One that is missing or has the wrong type is null, or an empty list.
 *
 * @param endUser the name in the request; a record keeps only its hash, in its identity
 * @param notes what the tools that the request offers mean for its bill
 */
public record RequestParameters(
        @Nullable String model,
        @JsonUnwrapped Delivery delivery,
        @JsonUnwrapped Sampling sampling,
        @JsonUnwrapped Output output,
        @Nullable String endUser,
        UsageNotes notes) {

    public static final RequestParameters NONE = new ParametersBuilder().build();

    /** How the answer is to be delivered, and which stored response it continues. */
    public record Delivery(
            @Nullable Boolean stream,
            @Nullable Boolean background,
            @Nullable String previousResponseId) {}

    public record Sampling(
            @Nullable Double temperature,
            @Nullable Double topP,
            @Nullable Long topK,
            @Nullable Double frequencyPenalty,
            @Nullable Double presencePenalty,
            @Nullable Long seed) {}

    /**
     * How much output is asked for, and of which kind.
     *
     * @param outputType {@code text}, {@code json}, {@code image} or {@code speech}, if a format was asked for
     */
    public record Output(
            @Nullable Long maxTokens,
            @Nullable Long choiceCount,
            @Nullable String reasoningLevel,
            @Nullable String outputType,
            List<String> encodingFormats) {}

    public RequestParameters {
        // A job that an earlier release stored has no notes.
        notes = requireNonNullElse(notes, UsageNotes.NONE);
    }

    public @Nullable Boolean stream() {
        return delivery.stream;
    }

    public @Nullable Boolean background() {
        return delivery.background;
    }

    /** A copy with the model and stream flag from the URL path. Where not null, they override the body's. */
    public RequestParameters withPath(@Nullable String named, @Nullable Boolean streamed) {
        Delivery asked =
                new Delivery(MetadataBuilder.latest(stream(), streamed), background(), delivery.previousResponseId);
        return new RequestParameters(MetadataBuilder.latest(model, named), asked, sampling, output, endUser, notes);
    }

    public RequestParameters withoutEndUser() {
        return endUser == null ? this : new RequestParameters(model, delivery, sampling, output, null, notes);
    }
}
