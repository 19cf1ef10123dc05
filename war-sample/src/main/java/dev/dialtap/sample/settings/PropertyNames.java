package dev.dialtap.sample.settings;

import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** The keys that a configuration has, whether written as properties or as environment variables. */
final class PropertyNames {
    private final NavigableSet<String> names = new TreeSet<>();

    PropertyNames(Config config) {
        for (ConfigSource source : config.getConfigSources()) {
            Set<String> own = source.getPropertyNames();
            // The environment lists each variable a second time, under a guess at its dotted name.
            own.stream()
                    .filter(name -> isVariable(name) || !own.contains(asVariable(name)))
                    .forEach(names::add);
        }
    }

    /** Each {@code name} of a key {@code <prefix>.<name>.<member>}. One that only variables have is lower-case, with hyphens. */
    List<String> groups(String prefix, List<String> members) {
        Pattern property = Pattern.compile(Pattern.quote(prefix) + "\\.(.+)\\.(?:" + String.join("|", members) + ")");
        Pattern variable = Pattern.compile(
                asVariable(prefix) + "_(.+)_(?:" + String.join("|", members).toUpperCase(Locale.ROOT) + ")");
        NavigableSet<String> groups = matches(property).collect(Collectors.toCollection(TreeSet::new));
        Set<String> known = groups.stream().map(PropertyNames::asVariable).collect(Collectors.toSet());
        matches(variable)
                .filter(name -> !known.contains(name))
                .forEach(name -> groups.add(name.toLowerCase(Locale.ROOT).replace('_', '-')));
        return List.copyOf(groups);
    }

    boolean has(String key) {
        return names.contains(key) || names.contains(asVariable(key));
    }

    /** The {@code gateway.} properties that are not among these. Variables are passed over: Kubernetes sets GATEWAY_PORT. */
    List<String> unknown(Set<String> known) {
        return names.stream()
                .filter(name -> name.startsWith("gateway.") && !known.contains(name))
                .toList();
    }

    private Stream<String> matches(Pattern pattern) {
        return names.stream().map(pattern::matcher).filter(Matcher::matches).map(match -> match.group(1));
    }

    private static boolean isVariable(String name) {
        return name.equals(asVariable(name));
    }

    private static String asVariable(String name) {
        return name.replaceAll("[^A-Za-z0-9]", "_").toUpperCase(Locale.ROOT);
    }
}
