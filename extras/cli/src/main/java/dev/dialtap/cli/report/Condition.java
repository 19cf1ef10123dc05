package dev.dialtap.cli.report;

import static java.util.stream.Collectors.joining;

import dev.dialtap.cli.format.Names;
import dev.dialtap.cli.read.Entry;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The calls whose value for a key is one of these. */
public record Condition(Key key, Set<String> values) {
    /** Parses {@code key=value} options into one condition for each key. Throws {@link IllegalArgumentException}. */
    public static List<Condition> parse(List<String> options, ZoneId zone) {
        Map<String, Condition> byKey = new LinkedHashMap<>();
        for (String option : options) {
            String[] parts = option.split("=", 2);
            if (parts.length < 2 || parts[1].isBlank()) {
                // Refuse an empty value, which may be an unset shell variable and would select other people's calls.
                throw new IllegalArgumentException(
                        "--where takes a key and a value, as in project=atlas or project=(none), but got '" + option
                                + "'.");
            }
            Key key = Key.parse(parts[0], zone);
            byKey.computeIfAbsent(key.name(), name -> new Condition(key, new TreeSet<>()))
                    .values
                    .add(valueOf(parts[1]));
        }
        return List.copyOf(byKey.values());
    }

    /** Parses a typed value. {@code (none)}, which tables show for a missing value, becomes the empty string. */
    static String valueOf(String typed) {
        return typed.strip().equals(Names.forPeople("")) ? "" : typed.strip();
    }

    boolean matches(Entry entry) {
        return values.contains(key.value().apply(entry).strip());
    }

    @Override
    public String toString() {
        return key.name() + " " + values.stream().map(Names::forPeople).collect(joining(" or "));
    }
}
