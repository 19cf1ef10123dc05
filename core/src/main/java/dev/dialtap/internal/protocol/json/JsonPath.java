package dev.dialtap.internal.protocol.json;

import java.util.List;
import java.util.stream.Stream;

/**
 * A path from a document's root to a value, in the notation that all protocols use.
 *
 * <ul>
 *   <li>{@code a.b} is the member {@code b} of the member {@code a}. The empty path is the root.
 *   <li>{@code a[]} is each element of the array {@code a}.
 *   <li><code>{a,b.c}</code> stands for each alternative in turn. An alternative may be empty.
 *   <li>{@code a.*}, in a {@link JsonSelector}, is each member that no other path names.
 *   <li>{@code **.a}, in {@link JsonPaths}, is the member {@code a} at any depth.
 * </ul>
 */
public record JsonPath(List<String> steps) {
    static final String ELEMENTS = "[]";
    static final String OTHERS = "*";
    static final String ANY_DEPTH = "**";

    /** One path for each combination of alternatives, in the order in which they are written. */
    public static List<JsonPath> parse(String... notations) {
        return Stream.of(notations)
                .flatMap(JsonPath::alternatives)
                .map(JsonPath::withoutAlternatives)
                .toList();
    }

    /** The values that this path leads to. A member that is absent gives {@link Json#MISSING}. */
    public List<Json> valuesIn(Json root) {
        Stream<Json> values = Stream.of(root);
        for (String step : steps) {
            values = step.equals(ELEMENTS)
                    ? values.flatMap(array -> array.elements().stream())
                    : values.map(object -> object.get(step));
        }
        return values.toList();
    }

    /** The one value at this path, or the first array on the way to it. */
    public Json valueIn(Json root) {
        Json value = root;
        for (int index = 0; index < steps.size() && !steps.get(index).equals(ELEMENTS); index++) {
            value = value.get(steps.get(index));
        }
        return value;
    }

    public String lastName() {
        return steps.get(steps.size() - 1);
    }

    /** The steps that are member names. */
    List<String> names() {
        return steps.stream()
                .filter(step -> !step.equals(ELEMENTS) && !step.equals(ANY_DEPTH))
                .toList();
    }

    /** Expands the braces of a notation. */
    public static Stream<String> alternatives(String notation) {
        int open = notation.indexOf('{');
        if (open < 0) {
            return Stream.of(notation);
        }
        int close = notation.indexOf('}');
        return Stream.of(notation.substring(open + 1, close).split(",", -1))
                .flatMap(choice -> alternatives(notation.substring(0, open) + choice + notation.substring(close + 1)));
    }

    private static JsonPath withoutAlternatives(String notation) {
        return new JsonPath(Stream.of(notation.replace(ELEMENTS, "." + ELEMENTS).split("\\."))
                .filter(step -> !step.isEmpty())
                .toList());
    }
}
