package dev.dialtap.internal.protocol;

import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonPath;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Where an API's requests have their parameters. The same {@linkplain JsonPath paths} select the members from the body
 * and read them, so the two cannot disagree. Of several paths for one parameter, the first that has a value counts.
 */
public final class RequestFormat {
    static final RequestFormat MODEL_ONLY = of("model");

    /** Where a multipart form has its parameters. All APIs use OpenAI's field names there. */
    private static final RequestFormat FORM = of(
            "{model,stream,background,previous_response_id,max_completion_tokens,max_output_tokens,max_tokens,n}",
            "{temperature,top_p,top_k,frequency_penalty,presence_penalty,seed}",
            "{reasoning_effort,encoding_format,safety_identifier,user}");

    private record Place(Parameter parameter, JsonPath path) {}

    private final JsonSelector selector;
    private final List<Place> places;
    private final BiConsumer<Json, ParametersBuilder> rest;
    private final boolean takesForms;

    private RequestFormat(
            JsonSelector selector, List<Place> places, BiConsumer<Json, ParametersBuilder> rest, boolean takesForms) {
        this.selector = selector;
        this.places = places;
        this.rest = rest;
        this.takesForms = takesForms;
    }

    /** Each path must end in one of the usual names of a {@link Parameter}. */
    public static RequestFormat of(String... paths) {
        List<Place> places = JsonPath.parse(paths).stream()
                .map(path -> new Place(Parameter.named(path.lastName()), path))
                .toList();
        return new RequestFormat(facts(paths), places, (request, parameters) -> {}, false);
    }

    /** Adds the paths of a parameter that the API names in its own way. */
    public RequestFormat with(Parameter parameter, String... paths) {
        return plus(facts(paths), JsonPath.parse(paths).stream().map(path -> new Place(parameter, path)));
    }

    /**
     * Adds another format's paths, for a request that may be in either format. Its {@linkplain #alsoReading reader} is
     * not added.
     */
    public RequestFormat or(RequestFormat other) {
        return plus(other.selector, other.places.stream());
    }

    /**
     * Sets a custom reader for what paths cannot express, such as offered tools, and selects the members that it needs.
     * It replaces any earlier reader.
     */
    public RequestFormat alsoReading(JsonSelector members, BiConsumer<Json, ParametersBuilder> reader) {
        return new RequestFormat(selector.and(members), places, reader, takesForms);
    }

    /** Lets a request also be a multipart form. */
    public RequestFormat orForm() {
        return new RequestFormat(selector, places, rest, true);
    }

    public boolean takesForms() {
        return takesForms;
    }

    JsonSelector selector() {
        return selector;
    }

    ParametersBuilder read(Json request, boolean isForm) {
        ParametersBuilder parameters = new ParametersBuilder();
        for (Place place : isForm ? FORM.places : places) {
            parameters.offer(place.parameter, place.path.valueIn(request));
        }
        rest.accept(request, parameters);
        return parameters;
    }

    private RequestFormat plus(JsonSelector members, Stream<Place> more) {
        return new RequestFormat(
                selector.and(members), Stream.concat(places.stream(), more).toList(), rest, takesForms);
    }
}
