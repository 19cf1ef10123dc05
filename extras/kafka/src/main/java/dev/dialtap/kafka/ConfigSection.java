package dev.dialtap.kafka;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;

/** Reads the keys under {@code dialtap.kafka}, in any letter case and as environment variables. */
final class ConfigSection {
    static final String PREFIX = "dialtap.kafka.";
    static final String PLUGIN = "plugin.";

    /** A byte order mark stays glued to the first key of a properties file. */
    private static final Pattern KEY = Pattern.compile("(?i)\\P{Graph}*dialtap[._]kafka[._](.+)");
    /** What Kubernetes puts in the environment for a service named dialtap-kafka. */
    private static final Pattern SERVICE_LINK =
            Pattern.compile("port([.\\[]\\d+[.\\]]+tcp.*)?|service\\.(host|port(\\..+)?)");

    private static final Pattern EDGE_SPACE =
            Pattern.compile("^[\\h\\v\\uFEFF\\u200B]++|(?<![\\h\\v\\uFEFF\\u200B])[\\h\\v\\uFEFF\\u200B]++\\z");
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");

    private ConfigSection() {}

    /** The values that are set, by their names without the prefix. Refuses a name that is neither known nor a plug-in's. */
    static Map<String, String> read(Config config, Set<String> known) {
        Set<String> properties = new TreeSet<>();
        config.getPropertyNames().forEach(properties::add);
        config.getConfigSources().forEach(source -> properties.addAll(source.getPropertyNames()));
        // A source need not list its keys.
        known.forEach(name -> properties.add(PREFIX + name));

        Map<String, ConfigValue> best = new HashMap<>();
        for (String property : properties) {
            Matcher key = KEY.matcher(property);
            if (key.matches()) {
                ConfigValue found = config.getConfigValue(property);
                String name = nameOf(key.group(1));
                if (found.getRawValue() != null && !SERVICE_LINK.matcher(name).matches()) {
                    best.merge(name, found, (a, b) -> b.getSourceOrdinal() > a.getSourceOrdinal() ? b : a);
                }
            }
        }
        Map<String, String> values = new TreeMap<>();
        best.forEach((name, found) -> {
            if (!known.contains(name) && !name.startsWith(PLUGIN)) {
                throw refuse(
                        name,
                        "There is no such setting. The nearest is " + PREFIX + nearest(name, known)
                                + ", and those of a plug-in go under " + PREFIX + PLUGIN.replace(".", "") + ".");
            }
            values.put(name, bare(textOf(name, found)));
        });
        values.values().removeIf(String::isEmpty);
        return values;
    }

    /** Never with the value, which may be a secret. */
    static IllegalStateException refuse(String name, String advice) {
        return new IllegalStateException("DialTap cannot use " + PREFIX + Secrets.printable(name) + ". " + advice);
    }

    private static String nameOf(String spelled) {
        // A plug-in's names may have capitals and dashes.
        return spelled.startsWith(PLUGIN)
                ? spelled
                : bare(spelled).toLowerCase(Locale.ROOT).replaceAll("[_-]", ".");
    }

    private static String textOf(String name, ConfigValue found) {
        String raw = found.getRawValue();
        // Expansion would also make one dollar of a password's two. DIAL's two sources have no expressions.
        if (!raw.contains("${")
                || String.valueOf(found.getSourceName())
                        .toLowerCase(Locale.ROOT)
                        .matches("(the|an) aidial.*")) {
            return raw;
        }
        if (found.getValue() == null) {
            throw refuse(
                    name,
                    "It holds a ${...} expression that nothing resolves: set that property, or write \\${ for the characters themselves.");
        }
        return found.getValue();
    }

    /** Without the spaces and quotes that a properties or environment file leaves around a value. */
    private static String bare(String text) {
        String trimmed = EDGE_SPACE.matcher(text).replaceAll("");
        return QUOTED.matcher(trimmed).matches()
                ? trimmed.substring(1, trimmed.length() - 1).strip()
                : trimmed;
    }

    /** By the pairs of letters that only one of two names has. */
    private static String nearest(String name, Set<String> known) {
        return known.stream()
                .sorted()
                .min(Comparator.comparingLong(other -> missingPairs(name, other) + missingPairs(other, name)))
                .orElseThrow();
    }

    private static long missingPairs(String of, String in) {
        return IntStream.range(1, of.length())
                .filter(end -> !in.contains(of.substring(end - 1, end + 1)))
                .count();
    }
}
