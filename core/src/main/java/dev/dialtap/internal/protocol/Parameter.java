package dev.dialtap.internal.protocol;

import java.util.Set;
import java.util.stream.Stream;

/** A parameter of a request that is logged or traced, with the member names that most APIs give it. */
public enum Parameter {
    MODEL("model"),
    STREAM("stream"),
    BACKGROUND("background"),
    PREVIOUS_RESPONSE_ID("previous_response_id"),
    MAX_TOKENS("max_completion_tokens", "max_output_tokens", "max_tokens", "maxOutputTokens", "maxTokens"),
    TEMPERATURE("temperature"),
    TOP_P("top_p", "topP"),
    TOP_K("top_k", "topK"),
    FREQUENCY_PENALTY("frequency_penalty", "frequencyPenalty"),
    PRESENCE_PENALTY("presence_penalty", "presencePenalty"),
    SEED("seed"),
    CHOICE_COUNT("n"),
    REASONING_LEVEL("reasoning_effort", "effort"),
    /** {@code text}, {@code json_object} or {@code json_schema}. */
    FORMAT_TYPE,
    /** One name, or a list of names. */
    ENCODING_FORMAT("encoding_format"),
    END_USER("safety_identifier", "user", "user_id");

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<String> usualNames;

    Parameter(String... usualNames) {
        this.usualNames = Set.of(usualNames);
    }

    static Parameter named(String member) {
        return Stream.of(values())
                .filter(parameter -> parameter.usualNames.contains(member))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("No parameter is usually named " + member));
    }
}
