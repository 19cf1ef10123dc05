package dev.dialtap.internal.protocol;

import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonPath;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonVerbatim;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The members of a usage object that a protocol prices or knows to be free. The same list selects the members from the
 * answer and finds the unknown counts, so the two cannot disagree. Immutable.
 */
public final class UsageMembers {
    private static final int UNKNOWN_DEPTH = 3;
    private static final JsonSelector UNKNOWN = FACT.toDepth(UNKNOWN_DEPTH);
    private static final UsageMembers NONE = new UsageMembers(Map.of(), false);
    private static final UsageMembers LEAF = NONE.andTheRestFree();

    private final Map<String, UsageMembers> known;
    private final boolean restFree;

    private UsageMembers(Map<String, UsageMembers> known, boolean restFree) {
        this.known = known;
        this.restFree = restFree;
    }

    public static UsageMembers of(String... names) {
        return NONE.and(names);
    }

    /** Adds members whose values are not looked into. Names may use the braces of a {@link JsonPath}. */
    public UsageMembers and(String... names) {
        return and(LEAF, names);
    }

    /** Adds members that are objects, or lists of objects, with these members of their own. */
    public UsageMembers and(UsageMembers inner, String... names) {
        Map<String, UsageMembers> all = new LinkedHashMap<>(known);
        JsonPath.parse(names).forEach(name -> all.put(name.steps().get(0), inner));
        return new UsageMembers(all, restFree);
    }

    /** Treats all unlisted members as free, for an object that only describes the bill. */
    public UsageMembers andTheRestFree() {
        return new UsageMembers(known, true);
    }

    public JsonSelector selector() {
        return select(SKIPPED);
    }

    /**
     * Notes each unlisted number other than 0, by its path. Strings and booleans are ignored.
     *
     * @param prefix empty, or the object's own name and a dot
     */
    public void noteUnknown(Json usage, String prefix, NotesBuilder notes) {
        usage.members().forEach((name, value) -> {
            UsageMembers inner = known.get(name);
            if (inner == null ? !restFree : inner != LEAF) {
                requireNonNullElse(inner, NONE).noteValue(value, prefix + name, notes);
            }
        });
    }

    private void noteValue(Json value, String path, NotesBuilder notes) {
        BigDecimal count = this == NONE ? CountReader.numberOf(value) : null;
        if (count != null) {
            notes.unknown(path, count);
        } else if (this == NONE && isTooDeep(value)) {
            notes.unknown(path, 1);
        }
        value.elements().forEach(element -> noteValue(element, path, notes));
        noteUnknown(value, path + ".", notes);
    }

    /** Whether the value is an object or list below {@link #UNKNOWN_DEPTH}. It is not parsed, so it may hide counts. */
    private static boolean isTooDeep(Json value) {
        return value instanceof JsonVerbatim && !value.isBlank() && value.flag() == null;
    }

    private JsonSelector select(JsonSelector leaf) {
        JsonSelector object = leaf.withOthers(UNKNOWN);
        for (Map.Entry<String, UsageMembers> member : known.entrySet()) {
            JsonSelector inner = member.getValue().select(FACT);
            object = object.with(member.getValue() == LEAF ? FACT : inner.withElements(inner), member.getKey());
        }
        return object;
    }
}
