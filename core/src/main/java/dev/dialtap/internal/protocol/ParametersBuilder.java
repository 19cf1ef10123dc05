package dev.dialtap.internal.protocol;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonVerbatim;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects what a request states. A value of the wrong type is left out. */
public final class ParametersBuilder {
    private static final int MAX_FORMATS = 8;

    private final Map<Parameter, Json> values = new EnumMap<>(Parameter.class);
    private final NotesBuilder notes = new NotesBuilder();
    private @Nullable String outputType;
    private @Nullable Counts usage;

    public NotesBuilder notes() {
        return notes;
    }

    /** Takes a value, unless it is blank or the parameter already has one. An end user must be more than white space. */
    public void offer(Parameter parameter, Json value) {
        if (parameter == Parameter.END_USER ? !value.textOrEmpty().isBlank() : !value.isBlank()) {
            values.putIfAbsent(parameter, value);
        }
    }

    /** Sets whether a stream is asked for, for an API that says so in its own way. */
    public void stream(boolean asked) {
        values.put(Parameter.STREAM, JsonVerbatim.of(Boolean.toString(asked)));
    }

    /** Sets {@link RequestParameters.Output#outputType}, for an API that has no {@link Parameter#FORMAT_TYPE}. */
    public void outputType(String type) {
        outputType = type;
    }

    /** Sets the usage that the request implies, for a successful answer that states none, such as speech as audio. */
    public void usage(Counts implied) {
        usage = implied;
    }

    @Nullable
    Counts usage() {
        return usage;
    }

    RequestParameters build() {
        return new RequestParameters(
                get(Parameter.MODEL).text(),
                new RequestParameters.Delivery(
                        get(Parameter.STREAM).flag(),
                        get(Parameter.BACKGROUND).flag(),
                        get(Parameter.PREVIOUS_RESPONSE_ID).text()),
                new RequestParameters.Sampling(
                        finite(Parameter.TEMPERATURE),
                        finite(Parameter.TOP_P),
                        get(Parameter.TOP_K).wholeNumber(),
                        finite(Parameter.FREQUENCY_PENALTY),
                        finite(Parameter.PRESENCE_PENALTY),
                        get(Parameter.SEED).wholeNumber()),
                new RequestParameters.Output(
                        get(Parameter.MAX_TOKENS).wholeNumber(),
                        get(Parameter.CHOICE_COUNT).wholeNumber(),
                        get(Parameter.REASONING_LEVEL).text(),
                        outputType(),
                        encodingFormats()),
                get(Parameter.END_USER).text(),
                notes.build());
    }

    private Json get(Parameter parameter) {
        return values.getOrDefault(parameter, Json.MISSING);
    }

    private @Nullable Double finite(Parameter parameter) {
        BigDecimal number = get(parameter).number();
        double approximation = number == null ? Double.NaN : number.doubleValue();
        return Double.isFinite(approximation) ? approximation : null;
    }

    private @Nullable String outputType() {
        return switch (get(Parameter.FORMAT_TYPE).textOrEmpty()) {
            case "text" -> "text";
            case "json_object", "json_schema" -> "json";
            default -> outputType;
        };
    }

    private List<String> encodingFormats() {
        Json stated = get(Parameter.ENCODING_FORMAT);
        List<String> names = new ArrayList<>();
        for (Json format : stated instanceof JsonArray ? stated.elements() : List.of(stated)) {
            if (format.text() != null && names.size() < MAX_FORMATS) {
                names.add(format.textOrEmpty());
            }
        }
        return List.copyOf(names);
    }
}
