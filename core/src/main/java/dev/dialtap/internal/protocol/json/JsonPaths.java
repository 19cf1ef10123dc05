package dev.dialtap.internal.protocol.json;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of {@linkplain JsonPath paths}, each with a value, to match a {@link JsonPosition} against. Matching ignores arrays,
 * because servers accept one value in place of a list and a list in place of one value. Immutable.
 */
public final class JsonPaths<T> {
    private record Entry<T>(List<String> names, boolean atAnyDepth, T value) {}

    private final List<Entry<T>> entries;
    private final Map<String, List<Entry<T>>> byLastName;
    private final Set<String> allNames;

    public JsonPaths() {
        this(List.of());
    }

    private JsonPaths(List<Entry<T>> entries) {
        this.entries = entries;
        byLastName = entries.stream().collect(Collectors.groupingBy(entry -> entry.names.get(entry.names.size() - 1)));
        allNames = entries.stream().flatMap(entry -> entry.names.stream()).collect(Collectors.toSet());
    }

    public JsonPaths<T> with(T value, String... paths) {
        return and(new JsonPaths<>(JsonPath.parse(paths).stream()
                .map(path -> new Entry<>(path.names(), path.steps().contains(JsonPath.ANY_DEPTH), value))
                .toList()));
    }

    /** The paths of both. Where both have a path, the other's value counts. */
    public JsonPaths<T> and(JsonPaths<T> other) {
        return new JsonPaths<>(
                Stream.concat(other.entries.stream(), entries.stream()).toList());
    }

    /** The member names of each path. */
    public List<List<String>> names() {
        return entries.stream().map(Entry::names).toList();
    }

    public Set<String> lastNames() {
        return Set.copyOf(byLastName.keySet());
    }

    /** The value of the path that leads to this position, or null. */
    public @Nullable T at(JsonPosition position) {
        return at(position, namedLevel(position, position.depth()));
    }

    /** Whether a path leads to this position, or to an object or array around it. */
    public boolean covers(JsonPosition position) {
        for (int level = Math.min(position.depth(), JsonPosition.MAX_DEPTH); level > 0; level--) {
            if (at(position, level) != null) {
                return true;
            }
        }
        return false;
    }

    /** False if no path can lead into the value at this position. Not valid for paths that start with {@code **}. */
    public boolean mayLeadInto(JsonPosition position) {
        String name = nameAt(position, position.depth());
        return position.depth() < JsonPosition.MAX_DEPTH && (name == null || allNames.contains(name));
    }

    private @Nullable T at(JsonPosition position, int level) {
        String name = nameAt(position, level);
        for (Entry<T> entry : name == null ? List.<Entry<T>>of() : byLastName.getOrDefault(name, List.of())) {
            if (matches(entry, position, level)) {
                return entry.value;
            }
        }
        return null;
    }

    private boolean matches(Entry<T> entry, JsonPosition position, int lastLevel) {
        int level = lastLevel;
        for (int index = entry.names.size() - 1; index >= 0; index--) {
            if (!entry.names.get(index).equals(nameAt(position, level))) {
                return false;
            }
            level = namedLevel(position, level - 1);
        }
        return entry.atAnyDepth || level == 0;
    }

    /** The nearest level, from this one outwards, that is not an array; 0 for the root. */
    private static int namedLevel(JsonPosition position, int from) {
        int level = from;
        while (level > 0 && position.nameAt(level) == null) {
            level--;
        }
        return level;
    }

    /** The member name at this level, without the {@code []} that marks a list in a multipart form. */
    private static @Nullable String nameAt(JsonPosition position, int level) {
        String name = position.nameAt(level);
        return name != null && name.endsWith(JsonPath.ELEMENTS)
                ? name.substring(0, name.length() - JsonPath.ELEMENTS.length())
                : name;
    }
}
