package dev.dialtap.sample.settings;

import dev.dialtap.sample.http.JsonText;
import jakarta.json.JsonString;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.Config;

/** Reads typed values, and gathers the errors so that one start shows them all. */
final class SettingsReader {
    private final Config config;
    private final Consumer<String> warnings;
    private final PropertyNames names;
    private final Set<String> asked = new TreeSet<>();
    private final List<String> errors = new ArrayList<>();

    SettingsReader(Config config, Consumer<String> warnings) {
        this.warnings = warnings;
        this.config = config;
        names = new PropertyNames(config);
    }

    List<String> groups(String prefix, String... members) {
        return names.groups(prefix, List.of(members));
    }

    Optional<String> text(String key) {
        asked.add(key);
        return config.getOptionalValue(key, String.class).map(String::strip).filter(text -> !text.isEmpty());
    }

    boolean isEmptied(String key) {
        return text(key).isEmpty() && names.has(key);
    }

    void require(String key, String meaning) {
        if (text(key).isEmpty()) {
            error(key + " is missing; set it to " + meaning);
        }
    }

    /** Text that travels in a header. No message shows it. */
    Optional<String> secret(String key) {
        Optional<String> secret = text(key);
        if (secret.filter(text -> !text.matches("[ -~]+")).isPresent()) {
            error(key + " has a character that a header cannot carry; use printable ASCII");
        }
        return secret;
    }

    /** No message shows it, since a URL can hold a credential. */
    Optional<URI> url(String key) {
        Optional<URI> url = text(key)
                .flatMap(text -> attempt(
                        () -> HttpRequest.newBuilder(URI.create(text)).build().uri()))
                .filter(uri -> uri.getPort() <= 65_535);
        if (url.isEmpty() && text(key).isPresent()) {
            error(key + " is not an http or https URL; write one such as https://host/v1");
        }
        return url;
    }

    int number(String key, int least, int byDefault) {
        return parse(
                key,
                byDefault,
                "a whole number from " + least + " to " + Integer.MAX_VALUE,
                text -> attempt(() -> Integer.valueOf(text)).filter(number -> number >= least));
    }

    /** Stricter than MicroProfile, which reads a mistyped {@code secured=ture} as false. */
    boolean flag(String key, boolean byDefault) {
        return parse(key, byDefault, "true or false", text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> Optional.of(true);
            case "false", "no", "off", "0" -> Optional.of(false);
            default -> Optional.empty();
        });
    }

    <E extends Enum<E>> E choice(String key, E byDefault) {
        Class<E> type = byDefault.getDeclaringClass();
        String choices = "one of " + EnumSet.allOf(type).toString().toLowerCase(Locale.ROOT);
        return parse(key, byDefault, choices, text -> attempt(() -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT))));
    }

    List<String> list(String key) {
        return parse(
                key,
                List.of(),
                "a JSON array of strings or a list with commas",
                text -> attempt(() -> items(text).stream()
                        .map(String::strip)
                        .filter(item -> !item.isEmpty())
                        .toList()));
    }

    void warning(String message) {
        warnings.accept(message);
    }

    void error(String message) {
        errors.add(message);
    }

    /** An unknown member of an API key is an error too: a mistyped {@code secured} would put bodies in the log. */
    void throwIfInvalid() {
        for (String key : names.unknown(asked)) {
            String message = key + " is not a setting; did you mean " + nearest(key) + "?";
            if (key.startsWith("gateway.keys.")) {
                error(message);
            } else {
                warning(message);
            }
        }
        if (!errors.isEmpty()) {
            throw new IllegalArgumentException("The gateway cannot start: " + String.join(". ", errors));
        }
    }

    private String nearest(String key) {
        char[] wrong = key.toLowerCase(Locale.ROOT).toCharArray();
        return Collections.max(asked, Comparator.comparingInt(known -> {
            int difference =
                    Arrays.mismatch(wrong, known.toLowerCase(Locale.ROOT).toCharArray());
            return difference < 0 ? Integer.MAX_VALUE : difference;
        }));
    }

    private <T> T parse(String key, T byDefault, String expected, Function<String, Optional<T>> parser) {
        Optional<String> text = text(key);
        Optional<T> value = text.flatMap(parser);
        if (text.isPresent() && value.isEmpty()) {
            error(key + " is " + JsonText.quote(text.get()) + "; write " + expected);
        }
        return value.orElse(byDefault);
    }

    private static List<String> items(String text) {
        if (!text.startsWith("[")) {
            List<String> items = List.of(text.split("\\s*,\\s*", -1));
            if (items.stream().anyMatch(item -> item.matches("(?s).*[\\s;\"'].*"))) {
                throw new IllegalArgumentException("Another separator, or quotes");
            }
            return items;
        }
        return JsonText.parse(text).orElseThrow().asJsonArray().getValuesAs(JsonString::getString);
    }

    private static <T> Optional<T> attempt(Supplier<T> parsing) {
        try {
            return Optional.of(parsing.get());
        } catch (IllegalArgumentException | NoSuchElementException | ClassCastException malformed) {
            return Optional.empty();
        }
    }
}
