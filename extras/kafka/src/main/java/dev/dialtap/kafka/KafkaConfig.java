package dev.dialtap.kafka;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;

/** The keys under {@code dialtap.kafka} in MicroProfile Config, which may be spelled as freely as DialTap's other settings. */
final class KafkaConfig {
    static final String PREFIX = "dialtap.kafka.";
    static final String PLUGIN = "plugin.";

    /** A byte order mark may precede the first key of a properties file. */
    private static final Pattern KEY = Pattern.compile("(?i)\\P{Graph}*dialtap[._]kafka[._](.+)");
    /** The variables that Kubernetes sets for a service named dialtap-kafka. */
    private static final Pattern SERVICE_LINK = Pattern.compile("(port|service\\.(host|port))\\b.*");
    /** The names of the config sources for DIAL's settings file and overrides, whose values are never expanded. */
    private static final Pattern DIAL_SOURCE = Pattern.compile("(?i)(the|an) aidial.*");

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");

    private KafkaConfig() {}

    /**
     * The values that are set, by their names without the prefix. Refuses a name that is neither known nor a plug-in's.
     */
    static Map<String, String> read(Config config, Set<String> known) {
        Set<String> properties = new TreeSet<>();
        config.getPropertyNames().forEach(properties::add);
        config.getConfigSources().forEach(source -> properties.addAll(source.getPropertyNames()));
        // Look up the known keys too, since a config source need not list its keys.
        known.forEach(name -> properties.add(PREFIX + name));

        Map<String, ConfigValue> byName = new HashMap<>();
        for (String property : properties) {
            Matcher key = KEY.matcher(property);
            if (key.matches()) {
                ConfigValue found = config.getConfigValue(property);
                if (found.getRawValue() != null) {
                    byName.merge(
                            nameOf(key.group(1)), found, (a, b) -> b.getSourceOrdinal() > a.getSourceOrdinal() ? b : a);
                }
            }
        }
        Map<String, String> values = new TreeMap<>();
        byName.forEach((name, found) -> {
            if (name.startsWith(PLUGIN) || known.contains(name)) {
                valueOf(name, found).ifPresent(value -> values.put(name, value));
            } else if (!SERVICE_LINK.matcher(name).matches()) {
                throw refuse(name, "There is no such setting. A plug-in's keys go under " + PREFIX + PLUGIN);
            }
        });
        return values;
    }

    /** The exception for a bad setting. Its message omits the value, which may be a secret. */
    static IllegalStateException refuse(String name, String advice) {
        return new IllegalStateException("DialTap cannot use " + PREFIX + Secrets.printable(name) + ". " + advice);
    }

    /** Normalizes a key to Kafka's spelling. A plug-in's key keeps its capitals and dashes. */
    private static String nameOf(String spelled) {
        return spelled.startsWith(PLUGIN)
                ? spelled
                : spelled.strip().toLowerCase(Locale.ROOT).replaceAll("[_-]", ".");
    }

    private static Optional<String> valueOf(String name, ConfigValue found) {
        String raw = requireNonNullElse(found.getRawValue(), "");
        // Expanding a value that has no expression would turn a password's $$ into $.
        boolean expands = raw.contains("${")
                && !DIAL_SOURCE.matcher(String.valueOf(found.getSourceName())).matches();
        String value = expands ? found.getValue() : raw;
        if (value == null) {
            throw refuse(
                    name,
                    "It holds a ${...} expression that nothing resolves: set that property, or write \\${ for the characters themselves.");
        }
        return Optional.of(unquoted(value.strip())).filter(text -> !text.isEmpty());
    }

    /**
     * Removes surrounding quotes. A shell would have, but Docker's {@code --env-file} and properties files keep them.
     */
    private static String unquoted(String value) {
        return QUOTED.matcher(value).matches()
                ? value.substring(1, value.length() - 1).strip()
                : value;
    }
}
