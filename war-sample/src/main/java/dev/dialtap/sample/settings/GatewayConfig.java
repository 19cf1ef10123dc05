package dev.dialtap.sample.settings;

import static java.util.Objects.requireNonNull;

import dev.dialtap.sample.http.JsonText;
import jakarta.json.JsonString;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/**
 * MicroProfile Config, with two additions. It finds the ids in keys such as {@code gateway.keys.<id>.key}, and it
 * collects its own error messages, since a converter's message would quote a secret.
 */
final class GatewayConfig {
    private final Config config;
    private final Set<String> names = new TreeSet<>();
    private final Set<String> asked = new HashSet<>();
    final List<String> errors = new ArrayList<>();

    GatewayConfig(Config config) {
        this.config = config;
        for (ConfigSource source : config.getConfigSources()) {
            Set<String> own = source.getPropertyNames();
            // Skip duplicates: the environment source lists each variable a second time, under a guess at its dotted
            // name.
            own.stream()
                    .filter(name -> name.equals(variable(name)) || !own.contains(variable(name)))
                    .forEach(names::add);
        }
    }

    /** The keys, as they are spelled, that consist of the prefix and a match of the regular expression. */
    Stream<MatchResult> keys(String prefix, String rest) {
        Pattern key = Pattern.compile("(?:" + Pattern.quote(prefix) + "|" + variable(prefix) + ")(?i:" + rest + ")");
        return names.stream().map(key::matcher).filter(Matcher::matches).map(Matcher::toMatchResult);
    }

    /**
     * Each {@code name} of a key {@code <prefix><name>.<member>}. A name found only in environment variables is
     * returned in lower case, with hyphens.
     */
    List<String> groups(String prefix, String members) {
        Set<String> spelled = new TreeSet<>();
        keys(prefix, "(.+)\\.(?:" + members + ")").forEach(key -> spelled.add(key.group(1)));
        keys(prefix, "(\\w+)_(?:" + members + ")")
                .map(key -> key.group(1))
                .filter(name -> spelled.stream().map(GatewayConfig::variable).noneMatch(name::equals))
                .forEach(name -> spelled.add(name.toLowerCase(Locale.ROOT).replace('_', '-')));
        return List.copyOf(spelled);
    }

    /** The {@code gateway.} properties that were never read. Variables are skipped, since Kubernetes sets GATEWAY_PORT. */
    Stream<String> unknownKeys() {
        return names.stream().filter(name -> name.startsWith("gateway.") && !asked.contains(name));
    }

    Optional<String> text(String key) {
        asked.add(key);
        return config.getOptionalValue(key, String.class).map(String::strip).filter(text -> !text.isEmpty());
    }

    /** A secret that is sent in a header, and so must be printable ASCII. */
    Optional<String> secret(String key) {
        return parse(key, "printable ASCII, which a header can carry", text -> text.matches("[ -~]+") ? text : null);
    }

    Optional<URI> url(String key) {
        return parse(key, "an http or https URL, such as https://host/v1", text -> {
            URI url = HttpRequest.newBuilder(URI.create(text)).build().uri();
            return url.getPort() <= 65_535 ? url : null;
        });
    }

    int number(String key, int least, int byDefault) {
        return parse(
                        key,
                        "a whole number from " + least + " to " + Integer.MAX_VALUE,
                        text -> Integer.parseInt(text) >= least ? Integer.valueOf(text) : null)
                .orElse(byDefault);
    }

    Duration millis(String key, int least, int byDefault) {
        return Duration.ofMillis(number(key, least, byDefault));
    }

    /** Stricter than MicroProfile, which reads a mistyped {@code secured=ture} as false. */
    boolean flag(String key, boolean byDefault) {
        return parse(
                        key,
                        "true or false",
                        text -> text.matches("(?i)true|yes|on|1")
                                ? Boolean.TRUE
                                : text.matches("(?i)false|no|off|0") ? Boolean.FALSE : null)
                .orElse(byDefault);
    }

    List<String> list(String key) {
        return parse(key, "a JSON array of strings or a list with commas", GatewayConfig::items)
                .orElse(List.of())
                .stream()
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** @param parser returns null, or throws, for a text that it cannot use */
    <T> Optional<T> parse(String key, String expected, Function<String, @Nullable T> parser) {
        Optional<String> text = text(key);
        try {
            return text.map(given -> requireNonNull(parser.apply(given)));
        } catch (RuntimeException unusable) {
            errors.add(key + " must be " + expected);
            return Optional.empty();
        }
    }

    private static @Nullable List<String> items(String text) {
        if (text.startsWith("[")) {
            return JsonText.parse(text).orElseThrow().asJsonArray().getValuesAs(JsonString::getString);
        }
        // A space, a semicolon or a quote within an item is far more likely a wrong separator.
        List<String> items = List.of(text.split("\\s*,\\s*", -1));
        return items.stream().anyMatch(item -> item.matches("(?s).*[\\s;\"'].*")) ? null : items;
    }

    private static String variable(String name) {
        return name.replaceAll("[^A-Za-z0-9]", "_").toUpperCase(Locale.ROOT);
    }
}
